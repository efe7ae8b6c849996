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

// A cap can constrain a command's argument only with a POSIX regular expression. This file builds the expressions
// that match the addresses in a network. They avoid backslashes: [.] is a dot, and [[] and []] are brackets.

const (
	decimal     = 10
	hexadecimal = 16

	bitsPerOctet = 8
	anyOctet     = "[0-9]{1,3}"

	// An IPv6 address has eight groups of 16 bits.
	groupsInIPv6  = 8
	bitsPerGroup  = 16
	bytesPerGroup = 2
	anyGroup      = "[0-9a-f]{1,4}"
	anyGroups     = "[0-9a-f:]+"

	// lowestNonce is above every prefix length. Ceph could read a smaller number as a network, and 0 as a whole host.
	lowestNonce = 129
)

// allAddresses is used in place of the networks of a consumer that has none.
var allAddresses = []netip.Prefix{netip.MustParsePrefix("0.0.0.0/0"), netip.MustParsePrefix("::/0")}

// connectionPattern matches the address of one client's connection from the networks, as librbd and the kernel write
// it. It requires port 0, which excludes Ceph's daemons.
func connectionPattern(networks []netip.Prefix) string {
	const optionalProtocol = "(v1:|v2:|any:)?"

	var hosts []string
	for _, network := range networks {
		if network.Addr().Is4() {
			hosts = append(hosts, ipv4Pattern(network))
		} else {
			hosts = append(hosts, "[[]"+ipv6Pattern(network)+"[]]")
		}
	}

	nonce := numberPattern(lowestNonce, math.MaxUint32, decimal)

	return optionalProtocol + oneOf(hosts) + ":0/" + nonce
}

// nodePattern matches a range of exactly one address in the networks. ceph-csi fences a node with such a range.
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

// ipv4Pattern matches the addresses in an IPv4 network.
func ipv4Pattern(network netip.Prefix) string {
	var octets []string
	for i, first := range network.Masked().Addr().As4() {
		prefixBitsLeft := network.Bits() - bitsPerOctet*i
		if prefixBitsLeft <= 0 {
			octets = append(octets, anyOctet)
			continue
		}

		hostBits := uint8(math.MaxUint8) >> min(prefixBitsLeft, bitsPerOctet)
		last := first | hostBits

		octets = append(octets, numberPattern(uint64(first), uint64(last), decimal))
	}

	return strings.Join(octets, "[.]")
}

// ipv6Pattern matches the addresses in an IPv6 network. It has one alternative for addresses that write out every
// group of the prefix, and one for each run of the prefix's groups that "::" can stand for.
func ipv6Pattern(network netip.Prefix) string {
	if network.Bits() == 0 {
		return anyGroups
	}

	groups, mayBeZero := prefixGroups(network)
	hostGroups := groupsInIPv6 - len(groups)

	writtenOut := strings.Join(groups, ":")
	if hostGroups > 0 {
		writtenOut += ":" + anyGroups
	}

	alternatives := []string{writtenOut}
	for start := range groups {
		for end := start; end < len(groups) && mayBeZero[end]; end++ {
			alternatives = append(alternatives, shortenedPattern(groups[:start], groups[end+1:], hostGroups))
		}
	}

	return oneOf(alternatives)
}

// shortenedPattern matches an address that has "::" between two parts of its prefix.
func shortenedPattern(before, after []string, hostGroups int) string {
	head := strings.Join(before, ":") + "::"

	// At the end of the prefix, "::" may also stand for some of the host's groups.
	if len(after) == 0 {
		return head + upToGroups(hostGroups)
	}

	// Otherwise all of the host's groups must follow. With fewer, the groups after "::" would be in other positions.
	return head + strings.Join(after, ":") + fmt.Sprintf("(:%s){%d}", anyGroup, hostGroups)
}

// prefixGroups returns a pattern for each group that the prefix covers fully or in part, and whether it may be zero.
func prefixGroups(network netip.Prefix) (patterns []string, mayBeZero []bool) {
	address := network.Masked().Addr().As16()

	for i := 0; bitsPerGroup*i < network.Bits(); i++ {
		prefixBitsLeft := network.Bits() - bitsPerGroup*i
		hostBits := uint16(math.MaxUint16) >> min(prefixBitsLeft, bitsPerGroup)

		first := binary.BigEndian.Uint16(address[bytesPerGroup*i:])
		last := first | hostBits

		patterns = append(patterns, numberPattern(uint64(first), uint64(last), hexadecimal))
		mayBeZero = append(mayBeZero, first == 0)
	}

	return patterns, mayBeZero
}

// upToGroups matches at most that many groups, with colons between them.
func upToGroups(count int) string {
	if count == 0 {
		return ""
	}

	return fmt.Sprintf("(%s(:%[1]s){0,%d})?", anyGroup, count-1)
}

// numberPattern matches the numbers from first to last, written without leading zeros.
//
// It splits the range into parts. Each part's pattern has some fixed digits, then one digit from a range, and then
// digits that may have any value. For example, 129 to 255 becomes (129|1[3-9][0-9]{1}|2[0-4][0-9]{1}|25[0-5]).
func numberPattern(first, last, base uint64) string {
	var parts []string

	for first <= last {
		freeDigits, placeValue := freeDigitsAt(first, last, base)

		// The digit before the free ones runs up to the highest digit, or to the end of the range.
		lowestDigit := first / placeValue % base
		digitCount := min(base-lowestDigit, (last-first+1)/placeValue)

		var part string
		if fixed := first / placeValue / base; fixed > 0 {
			part = strconv.FormatUint(fixed, int(base)) //nolint:gosec // The base is 10 or 16.
		}

		part += digitPattern(lowestDigit, lowestDigit+digitCount-1)
		if freeDigits > 0 {
			part += fmt.Sprintf("%s{%d}", digitPattern(0, base-1), freeDigits)
		}

		parts = append(parts, part)
		first += digitCount * placeValue
	}

	return oneOf(parts)
}

// freeDigitsAt counts the trailing zeros of first that can take any value without the number exceeding last. It
// also returns the place value of the digit before them.
func freeDigitsAt(first, last, base uint64) (count int, placeValue uint64) {
	placeValue = 1
	if first == 0 {
		return 0, placeValue
	}

	for {
		nextPlaceValue := placeValue * base

		endsInZero := first%nextPlaceValue == 0
		staysInRange := first+nextPlaceValue-1 <= last
		if !endsInZero || !staysInRange {
			return count, placeValue
		}

		placeValue = nextPlaceValue
		count++
	}
}

// digitPattern matches one digit from first to last, which may be hexadecimal.
func digitPattern(first, last uint64) string {
	const highestDecimalDigit = 9

	switch {
	case first == last:
		return fmt.Sprintf("%x", first)
	case first <= highestDecimalDigit && last > highestDecimalDigit:
		return fmt.Sprintf("[%x-9a-%x]", first, last)
	default:
		return fmt.Sprintf("[%x-%x]", first, last)
	}
}

func oneOf(alternatives []string) string {
	alternatives = slices.Compact(alternatives)
	if len(alternatives) == 1 {
		return alternatives[0]
	}

	return "(" + strings.Join(alternatives, "|") + ")"
}
