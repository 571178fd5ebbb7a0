// Package score turns the statuses of checks into a score and a level.
//
// A [Model] holds every weight, critical check and threshold. [Default] is the
// instant check published by AgentsReadable. All arithmetic is on integers:
// a pass earns 2 half points, a warn 1 and a fail none; a layer's score is the
// weighted share that its applicable checks earned; the overall score is the
// weighted mean of the layers that have a score; both round half up.
package score
