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

func matches(pattern, text string) bool {
	return regexp.MustCompilePOSIX("^(" + pattern + ")$").MatchString(text)
}

func TestANumberPatternMatchesExactlyItsRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SampledFrom([]uint64{10, 16}).Draw(t, "base")
		first := rapid.Uint64Range(0, math.MaxUint32).Draw(t, "first")
		last := rapid.Uint64Range(first, math.MaxUint32).Draw(t, "last")
		pattern := numberPattern(first, last, base)

		for _, number := range []uint64{first - 1, first, last, last + 1, rapid.Uint64Range(0, 2*last).Draw(t, "number")} {
			digits := strconv.FormatUint(number, int(base))
			if within := first <= number && number <= last; matches(pattern, digits) != within {
				t.Fatalf("%s is wrong about %s", pattern, digits)
			}
		}
	})
}

// drawAddress favours groups of zeros, which is where IPv6 addresses have several spellings.
func drawAddress(t *rapid.T, groups int) netip.Addr {
	var raw []byte
	for range groups {
		raw = binary.BigEndian.AppendUint16(raw, rapid.OneOf(rapid.Just[uint16](0), rapid.Uint16()).Draw(t, "group"))
	}

	address, _ := netip.AddrFromSlice(raw)

	return address
}

// nearby is the address with one bit changed, and so lies just inside or just outside a network around it.
func nearby(t *rapid.T, address netip.Addr) netip.Addr {
	raw := address.AsSlice()
	bit := rapid.IntRange(0, address.BitLen()-1).Draw(t, "bit")
	raw[bit/8] ^= 0x80 >> (bit % 8)
	changed, _ := netip.AddrFromSlice(raw)

	return changed
}

func TestThePatternsMatchExactlyTheHostsOfANetwork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups := rapid.SampledFrom([]int{2, 8}).Draw(t, "groups")
		inside := drawAddress(t, groups)
		networks := []netip.Prefix{netip.PrefixFrom(inside, rapid.IntRange(0, inside.BitLen()).Draw(t, "bits")).Masked()}

		for _, host := range []netip.Addr{inside, nearby(t, inside), drawAddress(t, groups)} {
			if host.Is4In6() {
				continue
			}

			connection := netip.AddrPortFrom(host, 0).String() + "/3725864372"
			if matches(connectionPattern(networks), connection) != networks[0].Contains(host) {
				t.Fatalf("%s is wrong about %s", connectionPattern(networks), connection)
			}

			node := fmt.Sprint(host, "/", host.BitLen())
			if matches(nodePattern(networks), node) != networks[0].Contains(host) {
				t.Fatalf("%s is wrong about %s", nodePattern(networks), node)
			}
		}
	})
}

func TestNoSpellingLetsAForeignIPv6AddressPass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		network := netip.PrefixFrom(drawAddress(t, 8), rapid.IntRange(1, 128).Draw(t, "bits")).Masked()
		pattern := strings.ReplaceAll(ipv6Pattern(network), "[0-9a-f:]+", "(:?[0-9a-f]{1,4}){1,7}")
		spelling := rapid.StringMatching(pattern).Draw(t, "spelling")

		if host, err := netip.ParseAddr(spelling); err == nil && !network.Contains(host) {
			t.Fatalf("the pattern of %s matches %s", network, spelling)
		}
	})
}
