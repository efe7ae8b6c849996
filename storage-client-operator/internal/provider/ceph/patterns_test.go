package ceph

import (
	"encoding/binary"
	"fmt"
	"math"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// groupsInIPv4 is the length of an IPv4 address, in groups of 16 bits.
const groupsInIPv4 = 2

// matches reports whether the pattern matches the whole text, as in a cap.
func matches(pattern, text string) bool {
	return regexp.MustCompilePOSIX("^(" + pattern + ")$").MatchString(text)
}

func TestANumberPatternMatchesExactlyItsRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SampledFrom([]uint64{decimal, hexadecimal}).Draw(t, "base")
		first := rapid.Uint64Range(0, math.MaxUint32).Draw(t, "first")
		last := rapid.Uint64Range(first, math.MaxUint32).Draw(t, "last")
		random := rapid.Uint64Range(0, 2*last).Draw(t, "number")

		pattern := numberPattern(first, last, base)

		for _, number := range []uint64{first - 1, first, last, last + 1, random} {
			digits := strconv.FormatUint(number, int(base))
			isInRange := first <= number && number <= last

			if matches(pattern, digits) != isInRange {
				t.Fatalf("%s is wrong about %s", pattern, digits)
			}
		}
	})
}

// drawAddress favours groups of zeros, because those give an IPv6 address several spellings.
func drawAddress(t *rapid.T, groups int) netip.Addr {
	groupValues := rapid.OneOf(rapid.Just[uint16](0), rapid.Uint16())

	var raw []byte
	for range groups {
		raw = binary.BigEndian.AppendUint16(raw, groupValues.Draw(t, "group"))
	}

	address, _ := netip.AddrFromSlice(raw)

	return address
}

// flipOneBit returns an address that lies just inside or just outside a network around the given one.
func flipOneBit(t *rapid.T, address netip.Addr) netip.Addr {
	const highestBit = 0x80

	bit := rapid.IntRange(0, address.BitLen()-1).Draw(t, "bit")

	raw := address.AsSlice()
	raw[bit/bitsPerOctet] ^= highestBit >> (bit % bitsPerOctet)

	changed, _ := netip.AddrFromSlice(raw)

	return changed
}

func TestThePatternsMatchExactlyTheHostsOfANetwork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups := rapid.SampledFrom([]int{groupsInIPv4, groupsInIPv6}).Draw(t, "groups")
		inside := drawAddress(t, groups)
		bits := rapid.IntRange(0, inside.BitLen()).Draw(t, "bits")
		network := netip.PrefixFrom(inside, bits).Masked()

		connections := connectionPattern([]netip.Prefix{network})
		nodes := nodePattern([]netip.Prefix{network})

		for _, host := range []netip.Addr{inside, flipOneBit(t, inside), drawAddress(t, groups)} {
			if host.Is4In6() {
				continue
			}

			connection := netip.AddrPortFrom(host, 0).String() + "/3725864372"
			if matches(connections, connection) != network.Contains(host) {
				t.Fatalf("%s is wrong about %s", connections, connection)
			}

			node := fmt.Sprint(host, "/", host.BitLen())
			if matches(nodes, node) != network.Contains(host) {
				t.Fatalf("%s is wrong about %s", nodes, node)
			}
		}
	})
}

func TestNoSpellingLetsAForeignIPv6AddressPass(t *testing.T) {
	// Text that is generated from this is a valid address more often than text from anyGroups.
	const likelyGroups = "(:?[0-9a-f]{1,4}){1,7}"

	rapid.Check(t, func(t *rapid.T) {
		address := drawAddress(t, groupsInIPv6)
		bits := rapid.IntRange(1, 128).Draw(t, "bits")
		network := netip.PrefixFrom(address, bits).Masked()

		pattern := strings.ReplaceAll(ipv6Pattern(network), anyGroups, likelyGroups)
		spelling := rapid.StringMatching(pattern).Draw(t, "spelling")

		host, err := netip.ParseAddr(spelling)
		if err == nil && !network.Contains(host) {
			t.Fatalf("the pattern of %s matches %s", network, spelling)
		}
	})
}
