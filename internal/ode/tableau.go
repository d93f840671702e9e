package ode

import "gonum.org/v1/gonum/floats"

// stages is the number that both methods have. The first is the last of the step before, and the last is the result.
const stages = 7

// order is that of both methods. Their error estimates have one less.
const order = 5

// tableau is a Runge-Kutta method.
type tableau struct {
	a        [stages][]float64 // below the diagonal
	diagonal float64           // 0 for an explicit method
	c        [stages]float64
	e        [stages]float64 // the weights of the result, less those of the embedded method
}

func newTableau(a [stages][]float64, diagonal float64, embedded [stages]float64) *tableau {
	t := &tableau{a: a, diagonal: diagonal}
	for i := 1; i < stages; i++ {
		t.c[i] = min(1, floats.Sum(a[i])+diagonal)
	}
	copy(t.e[:], a[stages-1])
	t.e[stages-1] = diagonal
	floats.Sub(t.e[:], embedded[:])
	return t
}

// explicit is RK5(4)7M of Dormand and Prince (1980).
var explicit = newTableau([stages][]float64{
	{},
	{1. / 5},
	{3. / 40, 9. / 40},
	{44. / 45, -56. / 15, 32. / 9},
	{19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
	{9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
	{35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84},
}, 0, [stages]float64{5179. / 57600, 0, 7571. / 16695, 393. / 640, -92097. / 339200, 187. / 2100, 1. / 40})

// implicit is ESDIRK5(4)7L[2]SA2 of Kennedy and Carpenter (2019), which is L-stable.
var implicit = newTableau([stages][]float64{
	{},
	{23. / 125},
	{791020047304. / 3561426431547, 791020047304. / 3561426431547},
	{-158159076358. / 11257294102345, -158159076358. / 11257294102345, -85517644447. / 5003708988389},
	{-1653327111580. / 4048416487981, -1653327111580. / 4048416487981, 1514767744496. / 9099671765375, 14283835447591. / 12247432691556},
	{-4540011970825. / 8418487046959, -4540011970825. / 8418487046959, -1790937573418. / 7393406387169, 10819093665085. / 7266595846747,
		4109463131231. / 7386972500302},
	{-188593204321. / 4778616380481, -188593204321. / 4778616380481, 2809310203510. / 10304234040467, 1021729336898. / 2364210264653,
		870612361811. / 2470410392208, -1307970675534. / 8059683598661},
}, 23./125, [stages]float64{-582099335757. / 7214068459310, -582099335757. / 7214068459310, 615023338567. / 3362626566945,
	3192122436311. / 6174152374399, 6156034052041. / 14430468657929, -1011318518279. / 9693750372484, 1914490192573. / 13754262428401})
