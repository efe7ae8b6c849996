package objectstore

import "syscall"

// endsWithParent keeps a test that times out from leaving its servers behind.
func endsWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
