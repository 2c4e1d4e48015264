// Package llmtest is a loopback stand-in for the model APIs that winnow calls.
// It refuses requests that the vendors' SDKs would not send, records the rest,
// and answers from a script or, when that runs out, with fixed defaults.
package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// The routes. A Server's URL is the base URL for Anthropic, and URL+"/v1" for OpenAI.
const (
	Messages    = "/v1/messages"
	CountTokens = "/v1/messages/count_tokens"
	Chat        = "/v1/chat/completions"
	Embeddings  = "/v1/embeddings"
)

// Key is the only key that a Server accepts. The OpenAI routes also accept none.
const Key = "stand-in-key"

// DefaultText is the completion when no Reply is scripted.
const DefaultText = "The stand-in model has summarized the session."

// An Ending is how a completion stops.
type Ending int

// The endings.
const (
	Finished Ending = iota
	CutOff
	Refused
)

// A Reply scripts the answer to one request.
type Reply struct {
	Text   string // the completion, or the message of a failure
	Ending Ending
	Status int               // fail with this status
	Header map[string]string // of a failure
	Body   string            // answer with the status 200 and exactly this
	Hang   bool              // never answer
	Drop   bool              // close the connection without an answer
}

// A Request is one that the Server accepted.
type Request struct {
	Route  string
	Header http.Header
	Body   []byte
	Model  string
	System string
	Texts  []string // the messages' texts, or the inputs to embed
}

// A Server answers the four routes until it is closed.
type Server struct {
	URL string

	server   *httptest.Server
	mu       sync.Mutex
	script   []Reply
	requests []Request
}

// NewServer starts a Server on a free loopback port.
func NewServer() *Server {
	s := &Server{}
	s.server = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.server.URL
	return s
}

// Close stops the Server.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// Script queues the answers to the next requests, whatever their routes.
func (s *Server) Script(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Requests returns the accepted requests, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// accept records request and returns the reply that is due.
func (s *Server) accept(request Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	if len(s.script) == 0 {
		return Reply{Text: DefaultText}
	}
	reply := s.script[0]
	s.script = s.script[1:]
	return reply
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	route, ok := routeFor(r.URL.Path)
	if !ok || r.Method != http.MethodPost {
		fail(w, http.StatusNotFound, fmt.Sprintf("no route %s %s", r.Method, r.URL.Path))
		return
	}
	if key := r.Header.Get("Authorization"); key != "Bearer "+Key && (key != "" || route.anthropic) {
		fail(w, http.StatusUnauthorized, fmt.Sprintf("invalid credentials %q", key))
		return
	}
	body, err := io.ReadAll(r.Body)
	request := Request{Route: r.URL.Path, Header: r.Header, Body: body}
	if err == nil {
		err = route.read(&request)
	}
	if err != nil {
		fail(w, http.StatusBadRequest, err.Error())
		return
	}
	switch reply := s.accept(request); {
	case reply.Hang:
		<-r.Context().Done()
	case reply.Drop:
		panic(http.ErrAbortHandler)
	case reply.Body != "":
		_, _ = io.WriteString(w, reply.Body) // fails only if the client has left
	case reply.Status != 0:
		for name, value := range reply.Header {
			w.Header().Set(name, value)
		}
		fail(w, reply.Status, cmp.Or(reply.Text, "scripted failure"))
	default:
		respond(w, http.StatusOK, route.answer(request, reply))
	}
}

// object is a JSON object in a response.
type object = map[string]any

// fail answers in a shape that both vendors' SDKs read as an error.
func fail(w http.ResponseWriter, status int, message string) {
	respond(w, status, object{"type": "error", "error": object{"type": "api_error", "message": message}})
}

func respond(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has left
}
