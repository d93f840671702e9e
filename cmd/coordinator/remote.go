package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/coordinator"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/spec"
)

func statusCommand() *cobra.Command {
	return remoteCommand(&cobra.Command{
		Use:     "status URL",
		Short:   "Show how a run stands",
		Long:    "Show how a run stands. URL is its status page. Off loopback, " + core.TokenVariable + " must hold the run's token.",
		Example: "  coordinator status http://" + coordinator.DefaultHTTP,
	}, http.MethodGet, "api/v1/status", coordinator.Status)
}

func stopCommand() *cobra.Command {
	return remoteCommand(&cobra.Command{
		Use:     "stop URL",
		Short:   "End a run with the best so far",
		Long:    "End a run with the best so far. URL is its status page, and " + core.TokenVariable + " must hold its token.",
		Example: "  " + core.TokenVariable + "=$(cat runs/decay/token) coordinator stop http://" + coordinator.DefaultHTTP,
	}, http.MethodPost, "api/v1/stop", func(r *spec.Result) string { return r.Name + " is stopping; its coordinator gives the answer\n" })
}

// remoteCommand makes one request of a run's API, and prints the result that it gets.
func remoteCommand(command *cobra.Command, method, path string, describe func(*spec.Result) string) *cobra.Command {
	command.Args, command.ValidArgsFunction = cobra.ExactArgs(1), cobra.NoFileCompletions
	asJSON := command.Flags().Bool("json", false, "print the result so far as JSON")
	authority := command.Flags().String("tls-ca", "", "PEM file of the authority that signed the page's certificate")
	command.RunE = func(command *cobra.Command, args []string) error {
		page, err := url.Parse(args[0])
		if err != nil || page.Scheme != "http" && page.Scheme != "https" {
			return cli.Refuse("give the address of the status page, such as http://%s", coordinator.DefaultHTTP)
		}
		client, err := clientTrusting(*authority)
		if err != nil {
			return err
		}
		result, err := ask(command.Context(), client, method, page.JoinPath(path))
		if err != nil {
			return err
		}
		return printResult(command.OutOrStdout(), result, *asJSON, describe)
	}
	return command
}

func clientTrusting(authority string) (*http.Client, error) {
	client := &http.Client{Timeout: 15 * time.Second}
	if authority != "" {
		pool := x509.NewCertPool()
		if pem, _ := os.ReadFile(authority); !pool.AppendCertsFromPEM(pem) {
			return nil, cli.Refuse("--tls-ca: %s is no readable PEM file of certificates", authority)
		}
		client.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: pool, MinVersion: tls.VersionTLS12}}
	}
	return client, nil
}

func ask(ctx context.Context, client *http.Client, method string, address *url.URL) (*spec.Result, error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return nil, err
	}
	if token := grid.EnvironmentToken(); token != "" {
		request.Header.Set("Authorization", "Bearer "+string(token))
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no coordinator answers; if the run has ended, its folder has the result: %w", err)
	}
	defer response.Body.Close()
	var result spec.Result
	switch {
	case response.StatusCode == http.StatusUnauthorized:
		return nil, cli.RefuseToken()
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("%s answers %s", address.Redacted(), response.Status)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, 256<<20)).Decode(&result); err != nil {
		return nil, fmt.Errorf("%s does not answer as a coordinator does: %w", address.Redacted(), err)
	}
	return &result, nil
}
