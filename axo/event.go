package axo

import "github.com/readiness/readiness/llm"

// A Stage is a part of the work. One that has nothing to do is skipped.
type Stage string

// The stages, in order.
const (
	StageDiscover   Stage = "discover"   // finding the surface
	StageCheck      Stage = "check"      // trying the credentials and the models
	StageRegister   Stage = "register"   // signing up with the service
	StageUnderstand Stage = "understand" // summing up the surface
	StageGround     Stage = "ground"     // looking for live objects
	StageGenerate   Stage = "generate"   // writing the tasks
	StageRun        Stage = "run"        // trying each task, and grading it
	StageGrade      Stage = "grade"      // grading alone, in [Regrade]
	StageSynthesize Stage = "synthesize" // writing the narrative
)

// An Event says how far the work has come.
type Event struct {
	Stage Stage
	// Done and Total count attempts, while they are run or graded.
	Done, Total int
	// Attempt is the one that has just ended, with its Model and Mode. It is nil
	// when a stage begins, and must not be changed.
	Attempt *Attempt
	Model   string
	Mode    Mode
	// Usage is all that this call has spent so far.
	Usage llm.Usage
}

func (o Options) report(e Event) {
	if o.Progress != nil {
		o.Progress(e)
	}
}
