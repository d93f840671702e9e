package grid

import (
	"context"
	"time"
)

// An island that works for a server of many runs is an agent, which starts a process for each duty
// that it is given. Like reports and orders, offers and their answers are cumulative, so one may be lost.

// OfferEvery is the longest time between an agent's offers. A summons to its name brings one at once.
const OfferEvery = time.Second

// Offer is what an agent keeps telling the server.
type Offer struct {
	Name         string `json:"name"`
	AllowCommand bool   `json:"allow_command,omitempty"`
	Leaving      bool   `json:"leaving,omitempty"` // it takes no more duties

	Ended map[string]string `json:"ended,omitempty"` // how the process of each duty has ended, by the duty's name
}

// Duty is a slot of a run that an agent is to fill, once. The agent kills a process whose duty is no longer listed.
type Duty struct {
	Name      string `json:"name"`
	Run       string `json:"run"`
	Slot      int    `json:"slot"`
	Dismissed bool   `json:"dismissed,omitempty"` // the process is to checkpoint and go
}

// Offer tells the server how an agent stands, and returns all its duties.
func (c *Conn) Offer(ctx context.Context, o Offer) ([]Duty, error) {
	return ask[[]Duty](ctx, c, subject(c.token.namespace(), "offer"), o)
}

// OnOffer answers the agents, and tells the islands that greet any run of the token to become agents.
func (c *Conn) OnOffer(answer func(Offer) ([]Duty, error)) error {
	if err := serve(c, subject(c.token.namespace(), "offer"), "", answer); err != nil {
		return err
	}
	return serve(c, subject(c.token.namespace(), "hello"), "coordinators", func(Hello) (Welcome, error) {
		return Welcome{Queue: true, Refusal: `this island is too old for "coordinator serve"; upgrade it`}, nil
	})
}
