package instant_test

import (
	"fmt"

	"github.com/readiness/readiness/check/instant"
)

func ExampleChecks() {
	checks := instant.Checks()
	first := checks[0].Info()
	fmt.Println(len(checks), first.ID, first.Title, first.Statuses)
	// Output: 31 DSC-01 HTTPS [pass warn fail]
}
