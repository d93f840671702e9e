package engine

import "github.com/skerry-ea/skerry/spec"

// Settings say how an engine searches. All their defaults are filled in, but for those that depend on the device.
type Settings struct {
	Algorithm  spec.Algorithm
	Population spec.Population
	Migration  spec.Migration
	Budget     int64 // the evaluations that the island may get, or 0 for no limit
}

// SettingsOf returns the settings of a resolved run.
func SettingsOf(run *spec.Run) Settings {
	return Settings{Algorithm: run.Algorithm, Population: run.Population, Migration: run.Migration, Budget: run.IslandBudget()}
}
