package axo

import "slices"

// selfRegistration holds what the metadata says against what the agents did.
func (r *Result) selfRegistration() SelfRegistration {
	known := r.Surface.SelfRegistration
	known.Steps = slices.Clone(known.Steps)
	var attempts []*Attempt
	answered, denied := false, false
	for run, a := range attemptsOf(r.Runs) {
		if run.Mode == Registration {
			attempts = append(attempts, a)
			denied = denied || slices.ContainsFunc(a.Steps, isLocked)
			answered = answered || slices.ContainsFunc(a.Steps, func(s Step) bool { return s.Call && s.Outcome == OutcomeOK })
		}
	}
	for _, a := range attempts {
		used := slices.ContainsFunc(a.Steps, func(s Step) bool { return s.Call && s.OwnCredential && s.Outcome == OutcomeOK })
		// A call that is open to all proves nothing of a credential.
		if used && (denied || a.Status == Pass) && known.State != RegistrationReady {
			detail := "In task " + a.Task + " the agent got a credential by itself and made an authenticated call."
			return SelfRegistration{State: RegistrationReady, Tried: true, Detail: detail, Steps: known.Steps}
		}
	}
	if answered && !denied && known.State != RegistrationReady {
		known.Detail += " None of the calls that the agents made without a credential was denied for that."
	}
	return known
}

// reconcileLockouts keeps a service from being charged with offering no way in, once
// some attempt has found one.
func (r *Result) reconcileLockouts() {
	if r.selfRegistration().State != RegistrationReady {
		return
	}
	for _, a := range attemptsOf(r.Runs) {
		if a.Status == Fail && a.Rule == RuleLockedOut {
			a.Category, a.Reason = "D2", "The task needs a credential. An agent can get one, as another attempt shows, but this one found no way."
		}
	}
}

// staticFindings leaves out those of the Surface's that the attempts disproved.
func (r *Result) staticFindings() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Surface.Findings), func(f Finding) bool {
		return r.SelfRegistration.State == RegistrationReady && (f.Category == "D5" || f.Category == "D6")
	})
}
