// Package ticket writes and reads onboarding tickets: the base64 of some JSON, a dot, and the base64 of its
// RSA signature. Every later release must read the tickets of this one.
package ticket

import (
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// MaxLength is many times the length of any real ticket.
const MaxLength = 16 << 10

// ClientRole is the role of a ticket for a storage client, where it names one.
const ClientRole = "ocs-client"

// Ticket is what its issuer has signed.
type Ticket struct {
	// ID is what is spent, however the ticket's text is wrapped.
	ID string `json:"id"`
	// Expiry is in seconds since 1970.
	Expiry   int64  `json:"expirationDate,string"`
	QuotaGiB int64  `json:"storageQuotaInGiB,omitempty"`
	Role     string `json:"subjectRole,omitempty"`
	// Pin is storage-provider's own addition: that of the key which the provider serves TLS with.
	Pin string `json:"certificatePin,omitempty"`
}

// Expires is the time from which the ticket is refused.
func (t Ticket) Expires() time.Time { return time.Unix(t.Expiry, 0).UTC() }

// Signed is a ticket that has been read, and not yet verified.
type Signed struct {
	Ticket
	content, signature []byte
}

// Sign returns a ticket that can be handed out.
func Sign(t Ticket, key *rsa.PrivateKey) (Signed, error) {
	content, err := json.Marshal(t)
	if err != nil {
		return Signed{}, err
	}

	digest := sha256.Sum256(content)
	signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])

	return Signed{Ticket: t, content: content, signature: signature}, err
}

// Text is the ticket in one line.
func (s Signed) Text() string {
	return base64.StdEncoding.EncodeToString(s.content) + "." + base64.StdEncoding.EncodeToString(s.signature)
}

// Verify fails unless the key has signed the ticket.
func (s Signed) Verify(key *rsa.PublicKey) error {
	digest := sha256.Sum256(s.content)
	if rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], s.signature) != nil {
		return errors.New("this provider has not signed the ticket")
	}

	return nil
}

var pinForm = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// Parse takes a ticket as people paste it: folded, indented or quoted. Its errors quote none of it.
func Parse(text string) (s Signed, err error) {
	if len(text) > MaxLength {
		return Signed{}, fmt.Errorf("it is longer than %d KiB, and so no ticket", MaxLength>>10)
	}

	text = strings.Trim(strings.Join(strings.Fields(text), ""), "\ufeff\"'")
	content, signature, found := strings.Cut(text, ".")
	if !found || signature == "" {
		return Signed{}, errors.New("a ticket has two parts with a dot between them, and this has one")
	}

	s.content, err = base64.StdEncoding.DecodeString(content)
	if err == nil {
		s.signature, err = base64.StdEncoding.DecodeString(signature)
	}

	switch {
	case err != nil:
		return Signed{}, errors.New("it is not valid base64, and may have been cut short")
	case json.Unmarshal(s.content, &s.Ticket) != nil || s.ID == "" || s.Expiry <= 0:
		return Signed{}, errors.New("its first part is not the JSON of a ticket, with an id and an expirationDate")
	case s.Pin != "" && !pinForm.MatchString(s.Pin):
		return Signed{}, errors.New("its certificatePin is not sha256: and 64 hexadecimal digits")
	}

	return s, nil
}

// PinOf goes by the public key, and so outlasts a renewal of the certificate.
func PinOf(certificate *x509.Certificate) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(certificate.RawSubjectPublicKeyInfo))
}
