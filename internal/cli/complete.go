package cli

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/spec"
)

// schema is the part of a JSON Schema that names keys.
type schema struct {
	Description string
	Properties  map[string]schema
	AnyOf       []schema
}

func (s schema) keys(prefix string) (keys []cobra.Completion) {
	for _, form := range s.AnyOf {
		keys = append(keys, form.keys(prefix)...)
	}
	for name, value := range s.Properties {
		keys = append(keys, cobra.CompletionWithDesc(prefix+name+"=", value.Description))
		keys = append(keys, value.keys(prefix+name+".")...)
	}
	return keys
}

// completeKeys offers the keys of a run file.
func completeKeys(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var root schema
	if json.Unmarshal(spec.Schema(), &root) != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	keys := slices.DeleteFunc(root.keys(""), func(key string) bool { return !strings.HasPrefix(key, typed) })
	return slices.Sorted(slices.Values(keys)), cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}
