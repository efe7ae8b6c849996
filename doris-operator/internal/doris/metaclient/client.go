package metaclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

const (
	callTimeout      = 10 * time.Second
	maxResponseBytes = 16 << 20
)

// Client calls one meta service.
type Client struct {
	// Endpoint is host:port.
	Endpoint string
	// Token is the http_token of the meta service's conf.
	Token string
	// Dial opens a connection. If it is nil, TCP is used.
	Dial func(ctx context.Context, address string) (net.Conn, error)
}

// object is a JSON object.
type object = map[string]any

// request is one call of the API.
type request struct {
	operation string
	query     url.Values
	// body is sent as JSON.
	body any
	// secrets are removed from the error. The meta service quotes parts of a request when it refuses it.
	secrets []string
}

// serviceError is an answer of the meta service other than OK.
type serviceError struct {
	httpStatus int
	message    string
}

func (e serviceError) Error() string {
	return e.message
}

// hasStatus reports whether the error is an answer with that HTTP status.
func hasStatus(err error, httpStatus int) bool {
	answer, answered := errors.AsType[serviceError](err)

	return answered && answer.httpStatus == httpStatus
}

// hasMessage reports whether the error is an answer that contains the text.
func hasMessage(err error, text string) bool {
	answer, answered := errors.AsType[serviceError](err)

	return answered && strings.Contains(answer.message, text)
}

// asRefusal turns an answer that a person has to act on into a doris.Refusal. A server error or a network error may
// go away by itself, and is returned unchanged, as is nil.
func asRefusal(err error) error {
	answer, answered := errors.AsType[serviceError](err)
	if answered && answer.httpStatus < http.StatusInternalServerError {
		return doris.Refusal(answer.message)
	}

	return err
}

// cloudUniqueID returns the cloud_unique_id with which the operator names an instance in a request. The meta service
// reads only the instance's ID from it.
func cloudUniqueID(instanceID string) string {
	return "1:" + instanceID + ":operator"
}

// call sends a request, and decodes the answer's result into result, unless that is nil.
func (c Client) call(ctx context.Context, req request, result any) error {
	httpStatus, body, err := c.post(ctx, req)
	if err != nil {
		return err
	}

	// The body of this answer quotes the token.
	if httpStatus == http.StatusForbidden {
		return serviceError{
			httpStatus: httpStatus,
			message:    "the meta service refuses the token, which must be the http_token of its running conf",
		}
	}

	var reply struct {
		Code    string          `json:"code"`
		Message string          `json:"msg"`
		Result  json.RawMessage `json:"result"`
	}

	if err := json.Unmarshal(body, &reply); err != nil {
		return fmt.Errorf("%s does not answer %s as a meta service does (HTTP %d)",
			c.Endpoint, req.operation, httpStatus)
	}

	if httpStatus != http.StatusOK || reply.Code != "OK" {
		message := redact(reply.Message, req.secrets...)
		message = redact(message, c.Token)

		return serviceError{httpStatus: httpStatus, message: req.operation + ": " + message}
	}

	if result == nil || len(reply.Result) == 0 {
		return nil
	}

	if err := json.Unmarshal(reply.Result, result); err != nil {
		return fmt.Errorf("the answer to %s cannot be read", req.operation)
	}

	return nil
}

func redact(text string, secrets ...string) string {
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "(redacted)")
		}
	}

	return text
}

// post sends a request, and returns the HTTP status and the body of the answer. Its errors do not wrap those of
// package http, which may quote the URL and so the token.
func (c Client) post(ctx context.Context, req request) (int, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()

	payload, err := json.Marshal(req.body)
	if err != nil {
		return 0, nil, err
	}

	httpRequest, err := http.NewRequestWithContext(ctx, http.MethodPost, c.urlOf(req), bytes.NewReader(payload))
	if err != nil {
		return 0, nil, fmt.Errorf("%q is not a host and a port", c.Endpoint)
	}

	response, err := c.transport().RoundTrip(httpRequest)
	if err != nil {
		return 0, nil, c.noAnswerError()
	}
	defer response.Body.Close()

	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	if err != nil {
		return 0, nil, c.noAnswerError()
	}

	return response.StatusCode, body, nil
}

func (c Client) noAnswerError() error {
	return fmt.Errorf("the meta service at %s does not answer", c.Endpoint)
}

func (c Client) urlOf(req request) string {
	query := url.Values{"token": {c.Token}}
	maps.Copy(query, req.query)

	address := url.URL{
		Scheme:   "http",
		Host:     c.Endpoint,
		Path:     "/MetaService/http/" + req.operation,
		RawQuery: query.Encode(),
	}

	return address.String()
}

// transport is used without an http.Client, so that no redirect is followed. It uses no proxy either. Both would
// reveal the token to somebody else.
func (c Client) transport() *http.Transport {
	transport := &http.Transport{DisableKeepAlives: true}

	if c.Dial != nil {
		transport.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
			return c.Dial(ctx, address)
		}
	}

	return transport
}
