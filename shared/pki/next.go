package pki

import (
	"crypto/x509"
	"net"
	"slices"
	"time"
)

// Step is a change to a Keyring.
type Step string

// A rotation is Introduce, Switch and Retire, in that order.
const (
	// None means that nothing is due, or that a rotation has to wait.
	None Step = ""
	// Found starts afresh, because there is no CA that anybody could still trust.
	Found Step = "Found"
	// Renew issues the leaves that are missing, old or not as requested.
	Renew Step = "Renew"
	// Introduce adds a new CA to the bundle.
	Introduce Step = "Introduce"
	// Switch issues every leaf from the new CA.
	Switch Step = "Switch"
	// Retire takes the old CA out of the bundle.
	Retire Step = "Retire"
)

// Next returns the step that is due. settled says that every holder whom the caller can see uses the
// Keyring as it is now: its bundle, and leaves of its signer.
func (k Keyring) Next(policy Policy, now time.Time, settled bool) Step {
	signer := parse(k.Signer.Cert)
	expired := signer == nil || !now.Before(k.ends())
	ripe := settled && !now.Before(k.OverlapEnds(policy))
	switch {
	case k.Successor != nil && isCurrent(k.Successor.Cert, now) && (ripe || expired):
		return Switch
	case expired:
		return Found
	case len(k.Signer.Key) > 0 && len(k.due(policy, now)) > 0:
		return Renew
	case len(k.Retired) > 0 && ripe:
		return Retire
	case k.Rotating():
		return None
	case len(k.Signer.Key) == 0, isOld(signer, now), policy.Rotation != "" && policy.Rotation != k.Rotation:
		return Introduce
	}

	return None
}

// OverlapEnds is the earliest time for a rotation's next stage. However long the overlap, both stages
// fit into what is left of the signer's life.
func (k Keyring) OverlapEnds(policy Policy) time.Time {
	return k.Since.Add(min(policy.Overlap, k.ends().Sub(k.Since)/2))
}

// ends is when the signer is of no more use. Without its key, that is with the first leaf that expires.
func (k Keyring) ends() (end time.Time) {
	if signer := parse(k.Signer.Cert); signer != nil {
		end = signer.NotAfter
	}

	for _, leaf := range k.Leaves {
		if cert := parse(leaf.Cert); len(k.Signer.Key) == 0 && cert != nil && cert.NotAfter.Before(end) {
			end = cert.NotAfter
		}
	}

	return end
}

// due names the leaves to issue anew or to drop.
func (k Keyring) due(policy Policy, now time.Time) (names []string) {
	signer := parse(k.Signer.Cert)
	for name, request := range policy.Leaves {
		cert := parse(k.Leaves[name].Cert)
		if cert == nil || !request.matches(cert) {
			names = append(names, name)
			continue
		}

		// A leaf that ends with its CA has nothing to gain.
		tooLong := cert.NotAfter.Sub(issued(cert)) > policy.Validity+time.Second
		if tooLong || isOld(cert, now) && cert.NotAfter.Before(signer.NotAfter) {
			names = append(names, name)
		}
	}

	for name := range k.Leaves {
		if _, wanted := policy.Leaves[name]; !wanted {
			names = append(names, name)
		}
	}

	return names
}

func (r Request) matches(cert *x509.Certificate) bool {
	return cert.Subject.CommonName == r.CommonName && slices.Equal(cert.DNSNames, r.DNSNames) &&
		slices.Equal(slices.Sorted(slices.Values(cert.Subject.Organization)), slices.Sorted(slices.Values(r.Groups))) &&
		slices.EqualFunc(cert.IPAddresses, r.addresses(), net.IP.Equal) && slices.Equal(cert.ExtKeyUsage, r.usages())
}

func issued(cert *x509.Certificate) time.Time { return cert.NotBefore.Add(clockSkew) }

func isOld(cert *x509.Certificate, now time.Time) bool {
	return !now.Before(cert.NotAfter.Add(-cert.NotAfter.Sub(issued(cert)) / 3))
}

func isCurrent(certPEM []byte, now time.Time) bool {
	cert := parse(certPEM)
	return cert != nil && now.Before(cert.NotAfter)
}
