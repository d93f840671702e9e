package trials

import (
	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/spec"
)

// Stored is the trial as a journal keeps it.
func (t Trial) Stored() stored.Trial {
	saved := stored.Trial{
		Number: t.Number, State: string(t.State), Values: t.Values, Purpose: string(t.Purpose), Nomination: t.Nomination,
		Island: t.Island, Holder: t.Holder, Failure: t.Failure, Seconds: t.Seconds,
	}
	if t.State == Answered {
		saved.Reply = StoredReply(t.Reply)
	}
	return saved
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
	return stored.Reply{Cost: []float64{e.Cost}, Constraints: e.Constraints, Outputs: e.Outputs}
}

// ReplyOf undoes StoredReply.
func ReplyOf(r stored.Reply) spec.Evaluation {
	return spec.Evaluation{Cost: floats.Sum(r.Cost), Constraints: r.Constraints, Outputs: r.Outputs}
}
