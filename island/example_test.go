package island_test

import (
	"context"
	"fmt"
	"log"

	"github.com/skerry-ea/skerry/island"
	"github.com/skerry-ea/skerry/spec"
)

func ExampleOptimize() {
	// The tin of one litre that takes the least metal. spec.Load reads the same from a run file.
	result, err := island.Optimize(context.Background(), &spec.Run{
		Variables: []spec.Variable{{Name: "radius", Min: 1, Max: 20}},
		Let:       []spec.Definition{{Name: "height", Formula: "1000 / (pi * radius^2)"}},
		Minimize:  spec.Objective{Formula: "2*pi*radius * (radius + height)"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %.2f cm² at a radius of %.3f cm\n", result.Stop, result.Objective, result.Variables.Number("radius"))
	// Output: converged: 553.58 cm² at a radius of 5.419 cm
}
