package core

// FunctionNames are the functions that a discovery may use, and then the gates,
// in the order of genome.Function.
func FunctionNames() []string {
	return []string{"+", "-", "*", "/", "sin", "cos", "sqrt", "exp", "log", "pow", "<", "and", "or", "not", "nand", "nor", "xor"}
}
