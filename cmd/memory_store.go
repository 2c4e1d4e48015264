package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/llm"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/settings"
)

// storeFlags is the flags that say which memory store to use, and which part of it.
type storeFlags struct {
	path       string
	scope      memory.Scope
	embeddings llm.Config
}

func (f *storeFlags) define(command *cobra.Command) {
	command.Flags().StringVar(&f.path, "store", "", "use the store in `FILE`, not the one in your data folder")
}

func (f *storeFlags) defineScope(command *cobra.Command, verb string) {
	command.Flags().StringVar(&f.scope.Project, "project", "", verb+" the project `NAME`")
	command.Flags().StringVar(&f.scope.User, "user", "", verb+" the user `NAME`")
	settings.AllowInProject(command, "project")
}

func (f *storeFlags) defineEmbeddings(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.embeddings.Model, "embeddings-model", "", "also rank by meaning, with the embedding model `NAME`")
	flags.StringVar(&f.embeddings.BaseURL, "embeddings-url", "", "its OpenAI-compatible base `URL`, in place of OPENAI_BASE_URL")
	flags.DurationVar(&f.embeddings.Timeout, "embeddings-timeout", 30*time.Second, "give up on it after `TIME`")
}

// embedder returns nil where none is configured.
func (f *storeFlags) embedder() (memory.Embedder, error) {
	config := f.embeddings
	switch {
	case config.Model == "" && config.BaseURL != "":
		return nil, errors.New("--embeddings-url needs a model; name it with --embeddings-model")
	case config.Model == "":
		return nil, nil
	case config.Timeout <= 0:
		return nil, errors.New("--embeddings-timeout must be more than 0")
	}
	usual := openAIConfig()
	config.BaseURL, config.APIKey = cmp.Or(config.BaseURL, usual.BaseURL), usual.APIKey
	return llm.NewEmbedder(config), nil
}

func (f *storeFlags) file() (string, error) {
	if f.path != "" {
		return f.path, nil
	}
	data, err := files.DataFolder()
	if err != nil {
		return "", fmt.Errorf("%w; name a store with --store FILE", err)
	}
	return filepath.Join(data, "memory.db"), nil
}

// with opens the store, calls use and closes it.
func (f *storeFlags) with(a *app, use func(*memory.Store) error) error {
	path, pathErr := f.file()
	embedder, err := f.embedder()
	if err = cmp.Or(err, pathErr); err != nil {
		return err
	}
	store, err := memory.Open(path, embedder)
	if err != nil {
		return err
	}
	err = errors.Join(use(store), store.Close())
	for _, warning := range store.Warnings {
		a.note("warning: %s", warning)
	}
	return err
}

// write has change write to the store, and then gives new records their vectors.
func (f *storeFlags) write(ctx context.Context, a *app, change func(*memory.Store) error) error {
	return f.with(a, func(store *memory.Store) error {
		if err := change(store); err != nil {
			return err
		}
		if err := store.Embed(ctx); err != nil {
			a.note("warning: the records are stored, and will get their vectors at the next write or search: %v", err)
		}
		return nil
	})
}
