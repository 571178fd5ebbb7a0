// Package projecttest holds the tests of the project as a whole: its import layers,
// its manual, and its use from other modules.
package projecttest
