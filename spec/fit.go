package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Fit is an entry of a list under fit. Where Sigma, Weight or Loss is not set, the run's own holds; but a count takes no Sigma.
type Fit struct {
	Model  string `yaml:"model,short"` // "response ~ model"
	Sigma  string `yaml:"sigma"`
	Weight string `yaml:"weight"`
	Loss   Loss   `yaml:"loss"`
}

// Loss is what a row adds to a fit's objective.
type Loss struct {
	Name  string  `yaml:"name,short" among:"squared absolute huber poisson"`
	Delta float64 `yaml:"delta"` // the residual beyond which Huber's loss is linear
}

// Response is a fit of one response, with the settings that hold for it.
type Response struct {
	Fit

	// Where each formula was written, for ErrorAt.
	ModelKey, SigmaKey, WeightKey string
}

// Name is the response as it was written: what stands before the "~".
func (f Fit) Name() string {
	response, _, _ := strings.Cut(f.Model, "~")
	return strings.TrimSpace(response)
}

// IsFit reports whether the run fits a model to data.
func (r *Run) IsFit() bool { return r.Fit != "" || len(r.Fits) > 0 }

// Responses lists what the run fits, whether that was given as Fit or as Fits.
func (r *Run) Responses() (responses []Response) {
	if r.Fit != "" {
		return []Response{{Fit{r.Fit, r.Sigma, r.Weight, r.Loss}, "fit", "sigma", "weight"}}
	}
	for i, fit := range r.Fits {
		key := fmt.Sprint("fit.", i)
		response := Response{fit, key + ".model", key + ".sigma", key + ".weight"}
		response.Loss = cmp.Or(fit.Loss, r.Loss)
		if fit.Sigma == "" && response.Loss.Name != "poisson" {
			response.Sigma, response.SigmaKey = r.Sigma, "sigma"
		}
		if fit.Weight == "" {
			response.Weight, response.WeightKey = r.Weight, "weight"
		}
		responses = append(responses, response)
	}
	return responses
}

const maxResponses = 200

func (c *checker) fit(run *Run) {
	c.require(run.IsFit() || run.Sigma == "", "sigma", "belongs to a fit")
	c.require(run.IsFit() || run.Weight == "", "weight", "belongs to a fit")
	c.require(run.IsFit() || run.Loss == Loss{}, "loss", "belongs to a fit")
	if !run.IsFit() {
		return
	}
	c.require(run.Data.IsSet(), "fit", `needs a file to fit to, such as "data: table.csv"`)
	c.require(run.Fit == "" || len(run.Fits) == 0, "fit", "takes Fit or Fits, not both")
	c.require(len(run.Fits) <= maxResponses, "fit", "may have at most %d entries", maxResponses)
	run.Loss = c.loss("loss", run.Loss, "squared")
	run.Fits = slices.Clone(run.Fits)
	for i, fit := range run.Fits {
		key := fmt.Sprint("fit.", i)
		c.require(fit.Model != "", key, `needs a model, as in "{model: y ~ a*x, sigma: sd}"`)
		if fit.Loss != (Loss{}) || run.gives(key+".loss.delta") {
			run.Fits[i].Loss = c.loss(key+".loss", fit.Loss, run.Loss.Name)
		}
	}
	const ofCounts = "has no meaning under loss: poisson, where the variance of a count is the model itself"
	responses := run.Responses()
	c.require(run.Sigma == "" || slices.ContainsFunc(responses, func(r Response) bool { return r.Loss.Name != "poisson" }), "sigma", ofCounts)
	for _, r := range responses {
		c.require(r.Sigma == "" || r.Loss.Name != "poisson", r.SigmaKey, ofCounts+`; if this response is no count, give it "loss: squared"`)
	}
}

// loss checks the loss at a key, and fills in its defaults.
func (c *checker) loss(key string, loss Loss, defaultName string) Loss {
	loss.Name = cmp.Or(loss.Name, defaultName)
	c.require(loss.Name == "huber" || loss.Delta == 0, key+".delta", "has no effect with loss: %s", loss.Name)
	c.require(loss.Delta > 0 || loss.Delta == 0 && !c.run.gives(key+".delta"), key+".delta", "must be above 0")
	if loss.Name == "huber" {
		loss.Delta = cmp.Or(loss.Delta, 1)
	}
	return loss
}
