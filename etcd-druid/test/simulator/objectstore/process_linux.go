package objectstore

import "syscall"

// endsWithParent makes the kernel kill a server when the test's process ends, as it does after a timeout.
func endsWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
