# Discover a pendulum's period from its length, its mass and gravity. swings.csv
# is synthetic: 2*pi*sqrt(length/gravity), to nine digits.
data: swings.csv
discover: {target: period}
