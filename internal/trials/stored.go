package trials

import (
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/spec"
)

// Stored is the trial as a journal keeps it.
func (t Trial) Stored() stored.Trial {
	return stored.Trial{
		Number: t.Number, State: string(t.State), Values: t.Values, Purpose: string(t.Purpose), Nomination: t.Nomination,
		Island: t.Island, Holder: t.Holder, Reply: StoredReply(t.Reply), Failure: t.Failure, Seconds: t.Seconds,
	}
}

// Load undoes Stored, but leaves out the outcome.
func Load(s stored.Trial) Trial {
	return Trial{
		Number: s.Number, State: State(s.State), Values: s.Values, Purpose: Purpose(s.Purpose), Nomination: s.Nomination,
		Island: s.Island, Holder: s.Holder, Reply: ReplyOf(s.Reply), Failure: s.Failure, Seconds: s.Seconds,
	}
}

// StoredReply is a reply in the form that is stored and sent.
func StoredReply(e spec.Evaluation) stored.Reply {
	return stored.Reply{Cost: stored.Real(e.Cost), Constraints: convert[stored.Real](e.Constraints), Outputs: convert[stored.Real](e.Outputs)}
}

// ReplyOf undoes StoredReply.
func ReplyOf(r stored.Reply) spec.Evaluation {
	return spec.Evaluation{Cost: float64(r.Cost), Constraints: convert[float64](r.Constraints), Outputs: convert[float64](r.Outputs)}
}

func convert[To, From ~float64](from []From) (to []To) {
	for _, x := range from {
		to = append(to, To(x))
	}
	return to
}
