// Package ticket writes and reads onboarding tickets. A provider signs and verifies them, and a client reads them,
// so both programs import this package. It does no I/O.
//
// A ticket is the base64 of some JSON, a dot, and the base64 of that JSON's RSA signature. Every later release must
// be able to read the tickets of this one.
package ticket
