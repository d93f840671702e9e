package main

import (
	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/spec"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of run files, for an editor",
		Long: "Print the JSON Schema of run files. An editor with YAML support completes and checks a\n" +
			"file that starts with this line:\n\n  # yaml-language-server: $schema=run-file.schema.json",
		Example: "  coordinator schema > run-file.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := command.OutOrStdout().Write(spec.Schema())
			return err
		},
	}
}
