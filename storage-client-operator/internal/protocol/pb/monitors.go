package pb

import "strings"

// Msgr2Mode is the ms_mode option that makes the kernel use msgr2, Ceph's newer wire protocol. Without an ms_mode,
// the kernel uses only msgr1.
const Msgr2Mode = "prefer-crc"

// msgr1Port is the port on which a Ceph monitor serves the older wire protocol.
const msgr1Port = ":6789"

// UsesMsgr2 reports whether any of the monitor addresses is one for msgr2. A provider gives its clients the msgr2
// address of every monitor that has one.
func UsesMsgr2(monitors []string) bool {
	for _, monitor := range monitors {
		if !strings.HasSuffix(monitor, msgr1Port) {
			return true
		}
	}

	return false
}
