package text

// CommonPrefix returns how many bytes two texts share at their start.
func CommonPrefix[T string | []byte](a, b T) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
