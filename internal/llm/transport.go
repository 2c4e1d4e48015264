package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/internal/secret"
)

const (
	attempts     = 4
	firstBackoff = 500 * time.Millisecond
	// shouldRetryHeader is the server's own word on a failure, which counts before its status.
	shouldRetryHeader = "X-Should-Retry"
)

// A transport sends requests to one server. It owns the key, the timeout, the
// retries and the wording of failures.
type transport struct {
	baseURL string
	key     string
	needKey bool
	timeout time.Duration
}

func newTransport(config Config, vendorURL string) transport {
	baseURL := strings.TrimRight(cmp.Or(config.BaseURL, vendorURL), "/")
	return transport{baseURL, strings.TrimSpace(config.APIKey), baseURL == vendorURL, config.timeout()}
}

// Do returns a successful response, already read into memory, or an error.
func (t transport) Do(request *http.Request) (*http.Response, error) {
	if t.key == "" && t.needKey {
		return nil, fmt.Errorf("%s needs an API key; set one, or the address of a server that needs none", t.baseURL)
	}
	ctx, cancel := context.WithTimeout(request.Context(), t.timeout)
	defer cancel()
	response, err := t.retry(request.WithContext(ctx))
	switch {
	case err == nil:
		return response, nil
	case request.Context().Err() != nil:
		err = request.Context().Err()
	case ctx.Err() != nil:
		err = fmt.Errorf("%w after %s; raise the timeout", ErrTimeout, t.timeout)
	}
	return nil, fmt.Errorf("%s: %w", t.redact(request.URL.Redacted()), err)
}

func (t transport) retry(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	deadline, _ := ctx.Deadline()
	for attempt := 1; ; attempt++ {
		response, body, err := t.send(request)
		wait := firstBackoff << (attempt - 1)
		wait -= rand.N(wait / 4) // so that parallel callers do not return together
		switch {
		case err != nil:
			transient := wasDropped(err) && (response == nil || response.Header.Get(shouldRetryHeader) != "false")
			err = fmt.Errorf("%s; check the address and that the server is up", t.redact(err.Error()))
			if !transient {
				return nil, err
			}
		case response.StatusCode < http.StatusMultipleChoices && !holdsError(body):
			return response, nil
		default:
			err = t.statusError(response, body)
			if !shouldRetry(response) {
				return nil, err
			}
			if asked, ok := retryAfter(response.Header, time.Now()); ok {
				wait = asked
			}
		}
		if attempt == attempts {
			return nil, fmt.Errorf("%w (tried %d times)", err, attempts)
		}
		if wait > time.Until(deadline) {
			return nil, fmt.Errorf("%w (the next try, in %s, would pass the timeout of %s)", err, wait.Round(time.Millisecond), t.timeout)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// send makes one attempt. It reads the body, so that a connection dropped
// halfway is retried too.
func (t transport) send(request *http.Request) (response *http.Response, body []byte, err error) {
	request = request.Clone(request.Context())
	if request.Body, err = request.GetBody(); err != nil {
		return nil, nil, err
	}
	if t.key != "" {
		request.Header.Set("Authorization", "Bearer "+t.key)
	}
	if response, err = http.DefaultClient.Do(request); err != nil {
		return nil, nil, errors.Unwrap(err) // without the address, which Do adds
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return response, nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, body, nil
}

// wasDropped tells a connection that broke from one that could not be made.
func wasDropped(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Op == "read" || op.Op == "write"
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// shouldRetry judges a failure as the vendors' SDKs do.
func shouldRetry(response *http.Response) bool {
	if asked := response.Header.Get(shouldRetryHeader); asked == "true" || asked == "false" {
		return asked == "true"
	}
	switch response.StatusCode {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return response.StatusCode >= http.StatusInternalServerError
}

// retryAfter returns the wait that a response asks for: in milliseconds, in seconds or as a date.
func retryAfter(header http.Header, now time.Time) (time.Duration, bool) {
	const longest = 365 * 24 * time.Hour // keeps the product from overflowing
	wait := func(name string, unit time.Duration) (time.Duration, bool) {
		n, err := strconv.ParseFloat(header.Get(name), 64)
		return time.Duration(min(n*float64(unit), float64(longest))), err == nil && n >= 0
	}
	if asked, ok := wait("Retry-After-Ms", time.Millisecond); ok {
		return asked, true
	}
	if asked, ok := wait("Retry-After", time.Second); ok {
		return asked, true
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	return max(0, date.Sub(now)), err == nil
}

// holdsError recognises the failure that a gateway reports after it has sent the status 200.
func holdsError(body []byte) bool {
	fields := gjson.GetManyBytes(body, "error", "choices.0.error", "type", "object")
	isSet := func(field gjson.Result) bool { return field.Str != "" || len(field.Map()) > 0 }
	return isSet(fields[0]) || isSet(fields[1]) || fields[2].Str == "error" || fields[3].Str == "error"
}

func (t transport) statusError(response *http.Response, body []byte) error {
	message := string(body)
	for _, path := range []string{"error.message", "error", "choices.0.error.message", "message", "detail"} {
		if field := gjson.GetBytes(body, path); field.Type == gjson.String {
			message = field.Str
			break
		}
	}
	advice := ""
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		advice = "; check the API key"
	case http.StatusNotFound:
		advice = "; check the base URL and the model's name"
	}
	status := fmt.Sprint("HTTP ", response.StatusCode)
	if response.StatusCode < http.StatusMultipleChoices {
		status += " with an error"
	}
	return fmt.Errorf("%s: %s%s", status, cmp.Or(excerpt(t.redact(message)), "no reason given"), advice)
}

// redact removes the key, which servers like to quote when they refuse it.
func (t transport) redact(text string) string {
	if t.key != "" {
		text = strings.ReplaceAll(text, t.key, secret.Marker)
	}
	return secret.Mask(text)
}
