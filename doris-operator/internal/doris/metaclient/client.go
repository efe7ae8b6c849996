// Package metaclient speaks to the HTTP API of Doris's meta service. That answers OK to an operation which
// it does not know, so every write is read back. Nothing here can drop an instance.
package metaclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

const (
	callDeadline  = 10 * time.Second
	largestAnswer = 16 << 20
)

// Client calls one meta service.
type Client struct {
	// Endpoint is host:port.
	Endpoint, Token string
	// Dial is the system's if nil.
	Dial func(ctx context.Context, address string) (net.Conn, error)
}

// failure is an answer other than OK.
type failure struct {
	status  int
	message string
}

func (f failure) Error() string { return f.message }

func says(err error, texts ...string) bool {
	answer, answered := errors.AsType[failure](err)
	for _, text := range texts {
		if answered && strings.Contains(answer.message, text) {
			return true
		}
	}

	return false
}

// asRefusal tells what a person has to mend from what may pass by itself.
func asRefusal(err error) error {
	answer, answered := errors.AsType[failure](err)
	if answered && answer.status < http.StatusInternalServerError {
		return doris.Refusal(answer.message)
	}

	return err
}

// call keeps the token and the given secrets out of its errors, although the service quotes what it is sent.
func (c Client) call(
	ctx context.Context, operation string, query url.Values, body, result any, secrets ...string,
) error {
	status, answer, err := c.post(ctx, operation, query, body)
	if err != nil {
		return err
	}
	if status == http.StatusForbidden {
		return failure{status, "the meta service refuses the token, which must be the http_token of its running conf"}
	}

	var reply struct {
		Code, Msg string
		Result    json.RawMessage
	}

	switch {
	case json.Unmarshal(answer, &reply) != nil:
		return fmt.Errorf("%s does not answer %s as a meta service does (HTTP %d)", c.Endpoint, operation, status)
	case status != http.StatusOK || reply.Code != "OK":
		for _, secret := range append(secrets, c.Token) {
			if secret != "" {
				reply.Msg = strings.ReplaceAll(reply.Msg, secret, "(redacted)")
			}
		}

		return failure{status, operation + ": " + reply.Msg}
	case result != nil && len(reply.Result) > 0 && json.Unmarshal(reply.Result, result) != nil:
		return fmt.Errorf("the answer to %s cannot be read", operation)
	}

	return nil
}

func (c Client) post(
	ctx context.Context, operation string, query url.Values, body any,
) (status int, answer []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()

	payload, err := json.Marshal(body)
	if err != nil {
		return 0, nil, err
	}

	values := url.Values{"token": {c.Token}}
	for key := range query {
		values[key] = query[key]
	}

	address := url.URL{
		Scheme:   "http",
		Host:     c.Endpoint,
		Path:     "/MetaService/http/" + operation,
		RawQuery: values.Encode(),
	}

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(payload))
	if err != nil {
		return 0, nil, fmt.Errorf("%q is not a host and a port", c.Endpoint)
	}

	// A bare transport follows no redirect and uses no proxy, either of which would see the token.
	transport := &http.Transport{DisableKeepAlives: true}
	if c.Dial != nil {
		transport.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) { return c.Dial(ctx, address) }
	}

	response, err := transport.RoundTrip(request)
	if err == nil {
		defer response.Body.Close()

		answer, err = io.ReadAll(io.LimitReader(response.Body, largestAnswer))
	}

	if err != nil {
		return 0, nil, fmt.Errorf("the meta service at %s does not answer", c.Endpoint)
	}

	return response.StatusCode, answer, nil
}
