package llm

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// These keep a request within what hosted and local servers accept.
const (
	textsPerRequest = 32
	bytesPerText    = 8000
)

// An Embedder turns texts into vectors through an OpenAI-compatible server.
type Embedder struct {
	model  string
	client *openai.Client
}

// NewEmbedder returns an Embedder for config.Model.
func NewEmbedder(config Config) *Embedder {
	return &Embedder{config.Model, newOpenAIClient(config)}
}

// Model names the model; vectors of different models cannot be compared.
func (e *Embedder) Model() string { return e.model }

// Embed returns one vector for each text, in order. A long text is represented
// by its first 8,000 bytes.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, textsPerRequest) {
		embedded, err := e.embedBatch(ctx, batch)
		if err != nil {
			return nil, fmt.Errorf("embedding: %w", err)
		}
		vectors = append(vectors, embedded...)
	}
	for _, vector := range vectors {
		if len(vector) == 0 || len(vector) != len(vectors[0]) {
			return nil, fmt.Errorf("embedding: the server's vectors are missing or differ in length; check that %s is an embedding model", e.model)
		}
	}
	return vectors, nil
}

// embedBatch leaves nil the vector of a text that the server passed over.
func (e *Embedder) embedBatch(ctx context.Context, texts []string) ([][]float32, error) {
	if e.model == "" {
		return nil, errNoModel
	}
	input := make([]string, len(texts))
	for i, text := range texts {
		if input[i] = strings.ToValidUTF8(text[:min(len(text), bytesPerText)], ""); input[i] == "" {
			input[i] = " " // the API refuses an empty string
		}
	}
	reply, err := e.client.CreateEmbeddings(ctx, openai.EmbeddingRequestStrings{Input: input, Model: openai.EmbeddingModel(e.model)})
	if err != nil {
		return nil, explainOpenAI(err)
	}
	vectors := make([][]float32, len(texts))
	for _, item := range reply.Data {
		if item.Index >= 0 && item.Index < len(vectors) {
			vectors[item.Index] = item.Embedding
		}
	}
	return vectors, nil
}
