package store

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strconv"
)

// An update first writes every new file under stageDir, which git is told to
// ignore. Only then does it touch a golden, and from that moment to its end
// unfinishedFile exists.
const (
	stageDir       = ".mcpsnap-update"
	stagedFiles    = stageDir + "/new"
	unfinishedFile = stageDir + "/unfinished"
)

// commit writes and removes files in a folder whose lock is held.
func commit(root *os.Root, fresh Files, writes, removals []string) error {
	if err := stage(root, fresh, writes); err != nil {
		return errors.Join(err, cleanUp(root))
	}
	if err := swap(root, writes, removals); err != nil {
		return errors.Join(fmt.Errorf("%w: %w", errUnfinished, err), cleanUp(root))
	}
	return cleanUp(root)
}

func stagedName(i int) string { return stagedFiles + "/" + strconv.Itoa(i) }

// stage does all that needs room on the disk, and changes no golden.
func stage(root *os.Root, fresh Files, writes []string) error {
	if err := cleanUp(root); err != nil {
		return err
	}
	if err := root.MkdirAll(stagedFiles, 0o777); err != nil {
		return err
	}
	if err := create(root, stageDir+"/.gitignore", []byte("*\n"), false); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	for i, name := range writes {
		// After a power cut, the user's decisions could not be generated again.
		err := create(root, stagedName(i), fresh[name], name == AcceptedFile)
		if err == nil && (i == 0 || path.Dir(name) != path.Dir(writes[i-1])) {
			err = root.MkdirAll(path.Dir(name), 0o777)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return root.WriteFile(unfinishedFile, nil, 0o666)
}

func create(root *os.Root, name string, data []byte, durable bool) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil && durable {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// swap puts the staged files in place. It removes first, since on some systems
// a new name and an old one that differ in case are one file.
func swap(root *os.Root, writes, removals []string) error {
	for _, name := range removals {
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	for i, name := range writes {
		if err := root.Rename(stagedName(i), name); err != nil {
			return err
		}
	}
	return root.Remove(unfinishedFile)
}

// cleanUp removes what an update leaves about, but not the sign of an unfinished one.
func cleanUp(root *os.Root) error {
	for _, dir := range []string{toolsDir, callsDir, upstreamDir} {
		_ = root.Remove(dir) // succeeds only if it is empty
	}
	if err := root.RemoveAll(stagedFiles); err != nil {
		return err
	}
	if _, err := root.Lstat(unfinishedFile); err == nil {
		return nil
	}
	return root.RemoveAll(stageDir)
}
