package spec

import "encoding/json"

// Report is the entries of a run file's report, at the answer. A number that is not finite is NaN.
// In JSON it is an object, in which each entry has a value and, in a fit, a standard_error.
type Report struct {
	Values         Values
	StandardErrors Values // one for each of Values, or nil
}

// MarshalJSON keeps the order.
func (r Report) MarshalJSON() ([]byte, error) {
	return marshalObject(len(r.Values), func(i int) (string, any) {
		parts := Values{r.Values[i]}
		parts[0].Name = "value"
		if r.StandardErrors != nil {
			parts = append(parts, r.StandardErrors[i])
			parts[1].Name = "standard_error"
		}
		return r.Values[i].Name, parts
	})
}

// UnmarshalJSON keeps the order.
func (r *Report) UnmarshalJSON(text []byte) error {
	*r = Report{}
	return unmarshalObject(text, func(name string, raw json.RawMessage) error {
		var parts Values
		err := json.Unmarshal(raw, &parts)
		for _, part := range parts {
			into := &r.Values
			if part.Name == "standard_error" {
				into = &r.StandardErrors
			}
			part.Name = name
			*into = append(*into, part)
		}
		return err
	})
}

const maxReported = 2000

func (c *checker) report(run *Run) {
	c.require(len(run.Report) <= maxReported, "report", "may have at most %d entries", maxReported)
	for _, d := range run.Report {
		c.require(d.Matrix == nil, "report."+d.Name, "must be a formula")
	}
}
