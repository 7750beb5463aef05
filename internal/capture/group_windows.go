package capture

import (
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a server and all that it starts: a job object. Windows ends the
// job when its handle closes, so also if this process dies.
type group struct{ job windows.Handle }

// startGroup starts cmd as the first of a group. It is suspended until it has
// joined, so that no child of it can start outside.
func startGroup(cmd *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("creating a job object: %w", err)
	}
	g := &group{job}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		g.kill()
		return nil, err
	}
	if err := g.adopt(uint32(cmd.Process.Pid)); err != nil {
		g.kill()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, fmt.Errorf("adding it to a job object: %w", err)
	}
	return g, nil
}

// adopt puts a suspended process into the job and lets it run.
func (g *group) adopt(pid uint32) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	// The conversion must stand in a call that keeps limits from moving.
	set := windows.NewLazySystemDLL("kernel32.dll").NewProc("SetInformationJobObject")
	if ok, _, err := set.Call(uintptr(g.job), windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), unsafe.Sizeof(limits)); ok == 0 {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, pid)
	if err != nil {
		return err
	}
	defer closeHandle(process)
	if err := windows.AssignProcessToJobObject(g.job, process); err != nil {
		return err
	}
	return resume(pid)
}

// resume starts the only thread of a process that was created suspended.
func resume(pid uint32) error {
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer closeHandle(threads)
	var entry windows.ThreadEntry32
	entry.Size = uint32(unsafe.Sizeof(entry))
	for err = windows.Thread32First(threads, &entry); err == nil; err = windows.Thread32Next(threads, &entry) {
		if entry.OwnerProcessID == pid {
			return resumeThread(entry.ThreadID)
		}
	}
	return errors.Join(errors.New("its thread was not found"), err)
}

func resumeThread(id uint32) error {
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, id)
	if err != nil {
		return err
	}
	defer closeHandle(thread)
	_, err = windows.ResumeThread(thread)
	return err
}

func closeHandle(h windows.Handle) { _ = windows.CloseHandle(h) }

// noteStrays has nothing to find, as no process can leave the job.
func (*group) noteStrays() {}

// terminate ends the job: Windows has no gentler signal that servers heed.
func (g *group) terminate() { _ = windows.TerminateJobObject(g.job, 1) }

// kill ends the group and releases it.
func (g *group) kill() {
	g.terminate()
	closeHandle(g.job)
}

// hasUnreadInput cannot tell: to peek at a pipe may block while the server reads it.
func (*process) hasUnreadInput() bool { return false }
