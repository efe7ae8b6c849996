package localetcd

import "syscall"

// endWithParent keeps etcd from outliving a killed agent that was not its container's first process.
func endWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
