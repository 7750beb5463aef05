package schemadiff

import "strings"

// formatExamples returns strings of a format, the most ordinary first. It
// returns nil for a format that the validator does not assert.
func formatExamples(format string) []string {
	switch format {
	case "date-time":
		return []string{"2025-01-31T12:00:00Z", "2025-01-31T12:00:00+01:00", "2025-01-31T12:00:00.123456Z", "2025-01-31t12:00:00z"}
	case "date":
		return []string{"2025-01-31", "1999-12-01"}
	case "time":
		return []string{"12:00:00Z", "12:00:00.5+01:00"}
	case "iso-date-time":
		return []string{"2025-01-31T12:00:00Z", "2025-01-31T12:00:00"}
	case "iso-time":
		return []string{"12:00:00Z", "12:00:00"}
	case "duration":
		return []string{"P1D", "PT1H30M", "P2W"}
	case "email":
		return []string{"a@example.com", "b@example.org", "a!b@example.com"}
	case "hostname":
		return []string{"example.com", "a", "a-1.example.org"}
	case "ipv4":
		return []string{"192.0.2.1", "198.51.100.200"}
	case "ipv6":
		return []string{"2001:db8::1", "::1", "::ffff:192.0.2.1"}
	case "url":
		return []string{"https://example.com", "http://example.org/a?b=c"}
	case "uri":
		return []string{"https://example.com", "http://example.org/a?b=c", "urn:example:a"}
	case "uri-reference":
		return []string{"https://example.com", "/a", "a"}
	case "uri-template":
		return []string{"https://example.com/{id}", "a"}
	case "uuid":
		return []string{"123e4567-e89b-42d3-a456-426614174000", "12345678-1234-1234-1234-123456789ABC"}
	case "json-pointer":
		return []string{"/a", "/a/0", ""}
	case "json-pointer-uri-fragment":
		return []string{"#/a", "#"}
	case "relative-json-pointer":
		return []string{"0", "1/a"}
	case "regex":
		return []string{"a", "^a b+$"}
	case "byte":
		return []string{"YWJj", "YQ==", "+/+/"}
	}
	return nil
}

// formatLengths returns bounds on the length of any string of a format.
func formatLengths(format string) span {
	switch format {
	case "date":
		return span{10, 10}
	case "uuid":
		return span{36, 36}
	case "ipv4":
		return span{7, 15}
	case "date-time":
		return span{20, unlimited}
	case "time", "duration", "email", "hostname", "ipv6", "uri", "url":
		return span{1, unlimited}
	}
	return span{0, unlimited}
}

// formatWithin reports that every string of one format is also of another.
func formatWithin(narrow, wide string) bool {
	return narrow == wide || wide == narrow+"-reference" || wide == "iso-"+narrow
}

// lengthened pads the example of a format toward a length, in a way that keeps
// an address, a host name or a path what it is.
func lengthened(example string, length int) string {
	const longestLabel = 60
	pad := []byte(strings.Repeat("a", min(max(length-len(example), 1), longestString)))
	if strings.Contains(example, "/") || !strings.Contains(example, "example") {
		return example + "/" + string(pad[1:])
	}
	for i := len(pad) - 1; i > 0; i -= longestLabel {
		pad[i] = '.'
	}
	return strings.Replace(example, "example", string(pad)+"example", 1)
}
