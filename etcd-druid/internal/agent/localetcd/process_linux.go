package localetcd

import "syscall"

// endWithParent makes the kernel kill etcd if the agent dies. Otherwise etcd would outlive an agent that is not the
// first process of its container.
func endWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
