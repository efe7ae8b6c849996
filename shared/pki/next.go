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
	// Found creates a first CA, because there is no CA that anybody could still trust.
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
// Keyring as it is now: it trusts the bundle, and presents a leaf from the signer.
func (k Keyring) Next(policy Policy, now time.Time, settled bool) Step {
	signer := parse(k.Signer.Cert)
	isExpired := signer == nil || !now.Before(k.signerExpiry())
	stageIsOver := settled && !now.Before(k.OverlapEnds(policy))

	hasSuccessor := k.Successor != nil && isCurrent(k.Successor.Cert, now)
	if hasSuccessor && (stageIsOver || isExpired) {
		return Switch
	}

	if isExpired {
		return Found
	}

	if k.canSign() && len(k.due(policy, now)) > 0 {
		return Renew
	}

	if len(k.Retired) > 0 && stageIsOver {
		return Retire
	}

	if k.Rotating() {
		return None
	}

	isRequested := policy.Rotation != "" && policy.Rotation != k.Rotation
	if isRequested || !k.canSign() || isOld(signer, now) {
		return Introduce
	}

	return None
}

func (k Keyring) canSign() bool { return len(k.Signer.Key) > 0 }

// OverlapEnds is the earliest time for a rotation's next stage. However long the overlap, both stages
// fit into what is left of the signer's life.
func (k Keyring) OverlapEnds(policy Policy) time.Time {
	lifeLeft := k.signerExpiry().Sub(k.Since)

	return k.Since.Add(min(policy.Overlap, lifeLeft/2))
}

// signerExpiry is when the signer is of no more use. One that cannot sign cannot renew a leaf, so it ends with the
// first leaf that expires.
func (k Keyring) signerExpiry() time.Time {
	var expiry time.Time
	if signer := parse(k.Signer.Cert); signer != nil {
		expiry = signer.NotAfter
	}

	if k.canSign() {
		return expiry
	}

	for _, leaf := range k.Leaves {
		if cert := parse(leaf.Cert); cert != nil && cert.NotAfter.Before(expiry) {
			expiry = cert.NotAfter
		}
	}

	return expiry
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

		outlastsPolicy := lifetime(cert) > policy.Validity+time.Second

		// A leaf cannot outlast its CA, so renewing one that ends with the CA would gain nothing.
		canBeExtended := isOld(cert, now) && cert.NotAfter.Before(signer.NotAfter)

		if outlastsPolicy || canBeExtended {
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
	wantedGroups := slices.Sorted(slices.Values(r.Groups))
	groups := slices.Sorted(slices.Values(cert.Subject.Organization))

	return cert.Subject.CommonName == r.CommonName &&
		slices.Equal(groups, wantedGroups) &&
		slices.Equal(cert.DNSNames, r.DNSNames) &&
		slices.EqualFunc(cert.IPAddresses, r.addresses(), net.IP.Equal) &&
		slices.Equal(cert.ExtKeyUsage, r.usages())
}

// lifetime leaves out the time by which the certificate was backdated.
func lifetime(cert *x509.Certificate) time.Duration {
	return cert.NotAfter.Sub(cert.NotBefore.Add(clockSkew))
}

// isOld is true in the last third of a certificate's life.
func isOld(cert *x509.Certificate, now time.Time) bool {
	renewal := cert.NotAfter.Add(-lifetime(cert) / 3)

	return !now.Before(renewal)
}

func isCurrent(certPEM []byte, now time.Time) bool {
	cert := parse(certPEM)
	return cert != nil && now.Before(cert.NotAfter)
}
