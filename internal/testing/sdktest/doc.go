// Package sdktest tries our packages against outside SDKs. These tests stand apart
// because whatever a package's tests import lands in the go.sum of all who import it.
package sdktest
