package spec

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/internal/table"
)

// A variable whose choices are text is computed with as the index of its choice.

// IsText reports whether the variable's choices are text.
func (v Variable) IsText() bool { return v.Texts != nil || v.Type == "text" }

// IndexOf returns the number that stands for one of the variable's Texts, or says that there is none.
func (v Variable) IndexOf(text string) (float64, error) {
	at := slices.Index(v.Texts, text)
	if at < 0 {
		key := table.LabelKey(text)
		at = slices.IndexFunc(v.Texts, func(choice string) bool { return table.LabelKey(choice) == key })
	}
	if at < 0 {
		return 0, fmt.Errorf("%q is not among the choices%s", text, suggest.HintOrFew(text, v.Texts))
	}
	return float64(at), nil
}

// texts checks a variable whose choices are text.
func (c *checker) texts(v *Variable, key string) {
	c.require(v.Type == "" || v.Type == "text", key+".choices", "are text, which cannot stand beside type: %s", v.Type)
	c.require(v.Choices == nil, key+".choices", "are given as Texts under type: text, with no Choices")
	c.require(len(v.Texts) > 0, key, `needs choices, such as "choices: [adam, sgd]"`)
	v.Type = "text"
	seen := map[string]string{}
	for _, text := range v.Texts {
		form := table.LabelKey(text)
		earlier, isRepeated := seen[form]
		c.require(form != "", key+".choices", "has an empty text; give it a name, such as none")
		c.require(utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl), key+".choices", "has a control character, or bytes that are not UTF-8, in %q", text)
		c.require(!isRepeated || earlier != text, key+".choices", "has %q twice", text)
		c.require(!isRepeated, key+".choices", "has both %+q and %+q, which are two spellings of one text", earlier, text)
		seen[form] = text
	}
}

// decodeTexts reads the choices and the start of a variable, if those choices are text. It returns the rest of the mapping.
func (o *origin) decodeTexts(n *node, into *Variable, path string) (rest *node, err error) {
	choices := n.valueOf("choices")
	if choices.kind == nullNode || choices.kind == mappingNode {
		return n, nil
	}
	items, isDeclared := choices.asList(), strings.EqualFold(n.valueOf("type").text, "text")
	first := slices.IndexFunc(items, func(item *node) bool { return item.kind == scalarNode && !isMeantAsNumber(item) })
	if first < 0 && !isDeclared {
		return n, nil
	}
	for _, item := range items {
		if isDeclared || item.isQuoted {
			continue
		}
		if isMeantAsNumber(item) && !formula.IsName(item.text) { // Among texts, e is a letter.
			return nil, item.errorf(`%s.choices mixes the number %s with the text %q%s; if all are text, add "type: text"`, path, item.text, items[first].text, whyNoNumber(items[first].text))
		}
		if slices.Contains([]string{"true", "false", "null", "~"}, strings.ToLower(item.text)) {
			return nil, item.errorf(`%s.choices would pass %s on as the text "%[2]s"; if that is meant, put it in quotes; a switch is "type: binary"`, path, item.text)
		}
	}
	into.Type, into.Texts = "text", []string{}
	if err := o.decode(choices, reflect.ValueOf(&into.Texts).Elem(), join(path, "choices")); err != nil {
		return nil, err
	}
	return n.without("choices", "start"), o.decodeTextStart(n.valueOf("start"), into, join(path, "start"))
}

// isMeantAsNumber is true of a number, and with no quotes also of a faulty one, such as 1,5 or 1e999.
func isMeantAsNumber(n *node) bool {
	_, isNumber := formula.Constant(n.text)
	if isNumber || n.isQuoted || formula.IsName(n.text) {
		return isNumber
	}
	_, err := strconv.ParseFloat(strings.ReplaceAll(n.text, ",", ""), 64)
	return err == nil || errors.Is(err, strconv.ErrRange)
}

func (o *origin) decodeTextStart(n *node, into *Variable, path string) (err error) {
	o.values[path] = n
	if n.kind != mappingNode {
		into.Start, err = o.decodeIndices(n, *into, path)
		return err
	}
	into.StartPer = map[string][]float64{}
	return eachEntry(n, path, func(label, start *node) (err error) {
		o.values[join(path, label.text)] = start
		into.StartPer[label.text], err = o.decodeIndices(start, *into, join(path, label.text))
		return err
	})
}

// decodeIndices reads one or several of a variable's texts.
func (o *origin) decodeIndices(n *node, v Variable, path string) (indices []float64, err error) {
	if n.kind == nullNode {
		return nil, nil
	}
	err = o.decodeList(n, path, func(item *node) error {
		index, err := v.IndexOf(item.text)
		if err != nil {
			return item.errorf("%s: %v", path, err)
		}
		indices = append(indices, index)
		return nil
	})
	return indices, err
}

// textEntry writes a variable whose choices are text. Its type keeps a text such as "1" or "pi" from being read as a number.
func textEntry(v Variable) entry {
	numeric := v
	numeric.Type, numeric.Start, numeric.StartPer = "text", nil, nil
	e := entryOf(v.Name, reflect.ValueOf(numeric))
	e.inner = slices.DeleteFunc(e.inner, func(e entry) bool { return e.key == "min" || e.key == "max" }) // They only count the texts.
	e.inner = append(e.inner, entryOf("choices", reflect.ValueOf(v.Texts)))
	if v.Start != nil {
		e.inner = append(e.inner, entryOf("start", reflect.ValueOf(v.Value(v.Start).Texts())))
	}
	if v.StartPer != nil {
		starts := entry{key: "start"}
		for _, label := range slices.Sorted(maps.Keys(v.StartPer)) {
			starts.inner = append(starts.inner, entryOf(label, reflect.ValueOf(v.Value(v.StartPer[label]).Texts())))
		}
		e.inner = append(e.inner, starts)
	}
	return e
}
