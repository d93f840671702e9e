package spec

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// marshalObject writes a JSON object whose entries keep their order.
func marshalObject(n int, entry func(i int) (name string, value any)) ([]byte, error) {
	entries := make([][]byte, n)
	for i := range entries {
		name, value := entry(i)
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		key, _ := json.Marshal(name) // A string always encodes.
		entries[i] = fmt.Appendf(nil, "%s:%s", key, text)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(entries, []byte(","))), nil
}

// unmarshalObject visits the entries of a JSON object in order.
func unmarshalObject(text []byte, visit func(name string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return err
		}
		if err := visit(fmt.Sprint(name), raw); err != nil {
			return err
		}
	}
	return nil
}
