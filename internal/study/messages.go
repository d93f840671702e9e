package study

import (
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/trials"
)

// Request is all that an island has to say to the study. It may be sent again if its response is lost.
type Request struct {
	Island  int    `json:"island"`
	Holder  string `json:"holder"` // the name of the island's process
	Workers int    `json:"workers"`

	Results []Result `json:"results,omitempty"`
	Holding []int64  `json:"holding,omitempty"` // the trials that it has taken, and that have no result yet

	// Claims are the values of points that its engines would have scored, in order.
	Claims [][]float64 `json:"claims,omitempty"`

	Room int `json:"room,omitempty"` // the calls that it can take
	Idle int `json:"idle,omitempty"` // and how many of them would start at once

	WantsLeaders bool `json:"wants_leaders,omitempty"`
}

// Result is how a call has ended.
type Result struct {
	Number  int64        `json:"number"`
	State   trials.State `json:"state"`
	Reply   stored.Reply `json:"reply,omitzero"`
	Failure string       `json:"failure,omitempty"`
	Seconds float64      `json:"seconds,omitempty"`
}

// Response says that the results have been stored, and what to do next.
type Response struct {
	Engines Signal  `json:"engines"`
	Orders  []Order `json:"orders,omitempty"`

	// Rulings answer the first of the claims. The others are to be made again.
	Rulings []Ruling `json:"rulings,omitempty"`

	// Leaders are the genes of the best points, for engines to start from.
	Leaders [][]float64 `json:"leaders,omitempty"`
}

// Signal is the study's word to an island's engines.
type Signal string

// The signals.
const (
	EnginesWait   Signal = "wait"   // the study chooses the points
	EnginesSearch Signal = "search" // the engines do
	EnginesStop   Signal = "stop"   // their points will not be scored
)

// Order is a call to make.
type Order struct {
	Number int64     `json:"number"`
	Values []float64 `json:"values"`
}

// Ruling is what becomes of a claim. If it is empty, another call is under way at that point, and the claim is to be made again.
type Ruling struct {
	Call int64 `json:"call,omitempty"` // the number of the order that will score it

	Known   bool          `json:"known,omitempty"`   // it has been tried
	Fitness *core.Fitness `json:"fitness,omitempty"` // with this result, unless that was the worst
}
