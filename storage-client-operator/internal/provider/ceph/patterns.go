package ceph

import (
	"encoding/binary"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// A cap can constrain a command's argument only by a POSIX regular expression. These describe addresses.

const (
	groupsInIPv6 = 8
	anyGroup     = "[0-9a-f]{1,4}"
)

// everywhere stands in for the networks of a consumer that has none on record.
var everywhere = []netip.Prefix{netip.MustParsePrefix("0.0.0.0/0"), netip.MustParsePrefix("::/0")}

// connectionPattern matches single connections of clients in the networks, as librbd and the kernel write them.
// Port 0 leaves out Ceph's daemons. The nonce can be taken neither for a whole host nor for a prefix length.
func connectionPattern(networks []netip.Prefix) string {
	const longestPrefix = 128

	var hosts []string
	for _, network := range networks {
		if network.Addr().Is4() {
			hosts = append(hosts, ipv4Pattern(network))
		} else {
			hosts = append(hosts, "[[]"+ipv6Pattern(network)+"[]]")
		}
	}

	return "(v1:|v2:|any:)?" + oneOf(hosts) + ":0/" + numberPattern(longestPrefix+1, math.MaxUint32, 10)
}

// nodePattern matches the ranges of one address in the networks, with which ceph-csi fences a node.
func nodePattern(networks []netip.Prefix) string {
	var ranges []string
	for _, network := range networks {
		if network.Addr().Is4() {
			ranges = append(ranges, ipv4Pattern(network)+"(:0)?/32")
		} else {
			ranges = append(ranges, "[[]?"+ipv6Pattern(network)+"([]](:0)?)?/128")
		}
	}

	return oneOf(ranges)
}

func ipv4Pattern(network netip.Prefix) string {
	var octets []string
	for i, first := range network.Masked().Addr().As4() {
		fixedBits := min(max(network.Bits()-8*i, 0), 8)
		if fixedBits == 0 {
			octets = append(octets, "[0-9]{1,3}")
			continue
		}

		last := first | math.MaxUint8>>fixedBits
		octets = append(octets, numberPattern(uint64(first), uint64(last), 10))
	}

	return strings.Join(octets, "[.]")
}

// ipv6Pattern has one alternative for addresses that spell the prefix out, and one for each run of its groups that
// two colons can stand for.
func ipv6Pattern(network netip.Prefix) string {
	if network.Bits() == 0 {
		return "[0-9a-f:]+"
	}

	groups, mayBeZero := prefixGroups(network)
	free := groupsInIPv6 - len(groups)

	spelledOut := strings.Join(groups, ":")
	if free > 0 {
		spelledOut += ":[0-9a-f:]+"
	}

	forms := []string{spelledOut}
	for start := range groups {
		head := strings.Join(groups[:start], ":") + "::"

		for end := start; end < len(groups) && mayBeZero[end]; end++ {
			if rest := groups[end+1:]; len(rest) > 0 {
				forms = append(forms, head+strings.Join(rest, ":")+fmt.Sprintf("(:%s){%d}", anyGroup, free))
			} else {
				forms = append(forms, head+upToGroups(free))
			}
		}
	}

	return oneOf(forms)
}

// prefixGroups returns a pattern for each group that the prefix reaches into.
func prefixGroups(network netip.Prefix) (patterns []string, mayBeZero []bool) {
	address := network.Masked().Addr().As16()

	for i := 0; 16*i < network.Bits(); i++ {
		first := binary.BigEndian.Uint16(address[2*i:])
		last := first | math.MaxUint16>>min(network.Bits()-16*i, 16)

		patterns = append(patterns, numberPattern(uint64(first), uint64(last), 16))
		mayBeZero = append(mayBeZero, first == 0)
	}

	return patterns, mayBeZero
}

func upToGroups(most int) string {
	if most == 0 {
		return ""
	}

	return fmt.Sprintf("(%s(:%[1]s){0,%d})?", anyGroup, most-1)
}

// numberPattern matches the numbers from first to last, without leading zeros. Each alternative is some fixed
// digits, one digit from a range, and any further ones.
func numberPattern(first, last, base uint64) string {
	var forms []string

	for first <= last {
		step := uint64(1)
		freeDigits := 0
		for first != 0 && first%(step*base) == 0 && first+step*base-1 <= last {
			step *= base
			freeDigits++
		}

		lowest := first / step % base
		count := min(base-lowest, (last-first+1)/step)

		var form string
		if fixed := first / step / base; fixed > 0 {
			form = strconv.FormatUint(fixed, int(base)) //nolint:gosec // 10 or 16.
		}

		form += digitPattern(lowest, lowest+count-1)
		if freeDigits > 0 {
			form += fmt.Sprintf("%s{%d}", digitPattern(0, base-1), freeDigits)
		}

		forms = append(forms, form)
		first += count * step
	}

	return oneOf(forms)
}

func digitPattern(first, last uint64) string {
	const lastDecimal = 9

	switch {
	case first == last:
		return fmt.Sprintf("%x", first)
	case first <= lastDecimal && last > lastDecimal:
		return fmt.Sprintf("[%x-9a-%x]", first, last)
	}

	return fmt.Sprintf("[%x-%x]", first, last)
}

func oneOf(forms []string) string {
	forms = slices.Compact(forms)
	if len(forms) == 1 {
		return forms[0]
	}

	return "(" + strings.Join(forms, "|") + ")"
}
