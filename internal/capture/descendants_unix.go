//go:build unix

package capture

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// descendants returns the children of a process, their children and so on. It
// finds none on a system without Linux's /proc.
func descendants(pid int) (found []int) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/children", pid, thread.Name()))
		for word := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(word); err == nil {
				found = append(append(found, child), descendants(child)...)
			}
		}
	}
	return found
}
