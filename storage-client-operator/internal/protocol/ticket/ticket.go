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

const (
	kibibyte = 1 << 10

	// MaxLength is the length of the longest text that Parse reads. It is many times that of any real ticket.
	MaxLength = 16 * kibibyte
)

// ClientRole is the role of a ticket for a storage client. A ticket may also have no role.
const ClientRole = "ocs-client"

// surroundingCharacters are what pasting can leave around a ticket: a byte order mark, and quotes.
const surroundingCharacters = "\ufeff\"'"

var pinPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// Ticket is the content that a provider signs.
type Ticket struct {
	// ID identifies the ticket. A provider accepts each ID once, however the ticket's text is wrapped.
	ID string `json:"id"`
	// Expiry is in Unix seconds.
	Expiry   int64  `json:"expirationDate,string"`
	QuotaGiB int64  `json:"storageQuotaInGiB,omitempty"`
	Role     string `json:"subjectRole,omitempty"`
	// Pin is the pin of the provider's TLS certificate. Only storage-provider's tickets have one.
	Pin string `json:"certificatePin,omitempty"`
}

// Expires returns the time after which the ticket is refused.
func (t Ticket) Expires() time.Time {
	return time.Unix(t.Expiry, 0).UTC()
}

// Signed is a ticket with its signature. The signature is not known to be valid until Verify has succeeded.
type Signed struct {
	Ticket
	content   []byte
	signature []byte
}

// Sign signs a ticket, so that it can be handed out.
func Sign(ticket Ticket, key *rsa.PrivateKey) (Signed, error) {
	content, err := json.Marshal(ticket)
	if err != nil {
		return Signed{}, fmt.Errorf("encoding the ticket: %w", err)
	}

	digest := sha256.Sum256(content)

	signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
	if err != nil {
		return Signed{}, fmt.Errorf("signing the ticket: %w", err)
	}

	return Signed{Ticket: ticket, content: content, signature: signature}, nil
}

// Text returns the ticket as one line of text.
func (s Signed) Text() string {
	return base64.StdEncoding.EncodeToString(s.content) + "." + base64.StdEncoding.EncodeToString(s.signature)
}

// Verify fails unless the ticket was signed with the given key.
func (s Signed) Verify(key *rsa.PublicKey) error {
	digest := sha256.Sum256(s.content)
	if err := rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], s.signature); err != nil {
		return errors.New("this provider has not signed the ticket")
	}

	return nil
}

// Parse reads a ticket as people paste it: wrapped, indented or quoted. It does not verify the signature. A ticket
// is a credential, so no error quotes any part of it.
func Parse(text string) (Signed, error) {
	if len(text) > MaxLength {
		return Signed{}, fmt.Errorf("the text is longer than %d KiB, so it is not a ticket", MaxLength/kibibyte)
	}

	withoutSpace := strings.Join(strings.Fields(text), "")

	content, signature, err := decodeParts(strings.Trim(withoutSpace, surroundingCharacters))
	if err != nil {
		return Signed{}, err
	}

	ticket, err := parseContent(content)
	if err != nil {
		return Signed{}, err
	}

	return Signed{Ticket: ticket, content: content, signature: signature}, nil
}

func decodeParts(text string) (content, signature []byte, err error) {
	encodedContent, encodedSignature, found := strings.Cut(text, ".")
	if !found || encodedSignature == "" {
		return nil, nil, errors.New("a ticket has two parts with a dot between them, and this has one")
	}

	notBase64 := errors.New("the ticket is not valid base64, and may have been cut short")

	content, err = base64.StdEncoding.DecodeString(encodedContent)
	if err != nil {
		return nil, nil, notBase64
	}

	signature, err = base64.StdEncoding.DecodeString(encodedSignature)
	if err != nil {
		return nil, nil, notBase64
	}

	return content, signature, nil
}

func parseContent(content []byte) (Ticket, error) {
	var ticket Ticket
	err := json.Unmarshal(content, &ticket)

	isComplete := ticket.ID != "" && ticket.Expiry > 0
	if err != nil || !isComplete {
		return Ticket{}, errors.New("the ticket's first part is not JSON with an id and an expirationDate")
	}

	if ticket.Pin != "" && !pinPattern.MatchString(ticket.Pin) {
		return Ticket{}, errors.New("the ticket's certificatePin is not sha256: and 64 hexadecimal digits")
	}

	return ticket, nil
}

// PinOf returns a certificate's pin. It is a hash of the public key, so it stays the same when the certificate is
// renewed.
func PinOf(certificate *x509.Certificate) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(certificate.RawSubjectPublicKeyInfo))
}
