package csi

import (
	"slices"
	"strings"
)

// Msgr2Mode is the ms_mode that has the kernel speak Ceph's newer protocol. Without one, it speaks only the older.
const Msgr2Mode = "prefer-crc"

// SpeaksMsgr2 goes by the addresses that clients are given, which are those of the newer protocol wherever
// a monitor has one.
func SpeaksMsgr2(monitors []string) bool {
	const msgr1Port = ":6789"

	return slices.ContainsFunc(monitors, func(monitor string) bool { return !strings.HasSuffix(monitor, msgr1Port) })
}
