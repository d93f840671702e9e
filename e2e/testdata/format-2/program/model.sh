#!/bin/sh
# It fails where x is below -3.
exec awk -v x="$1" -v y="$2" 'BEGIN { if (x < -3) exit 1; printf "{\"cost\": %.17g, \"sum\": %.17g}\n", 3 + (x - 1)^2 + (y + 2)^2, x + y }'
