package main

func Example() {
	main()
	// Output:
	// DSC-04 fail, inconclusive: false
	// FCT-02 pass, inconclusive: false
	// AGI-03 warn, inconclusive: true
}
