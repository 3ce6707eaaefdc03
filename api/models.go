package api

import (
	"bytes"
	"encoding/json"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/theory"
)

// parseModel first reserves what the model's lists take as they are decoded, sorted and planned.
func (c *call) parseModel(text []byte) (*planted.Model, error) {
	const copiesOfText, bytesPerEntry = 2, 96
	entries := bytes.Count(text, []byte(","))
	if err := c.memory.Reserve(copiesOfText*int64(len(text)) + bytesPerEntry*int64(entries)); err != nil {
		return nil, err
	}
	model := new(planted.Model)
	err := json.Unmarshal(text, model)
	if err != nil && !as[*planted.ModelError](err) {
		err = refuse(http.StatusBadRequest, "invalid_model", "the model is not valid JSON: "+err.Error())
	}
	return model, err
}

func (c *call) analyze() error {
	var text []byte
	request := shape{"model", `{"model": {"nodes": 1000, "communities": 2, "p": 0.05, "q": 0.01}}`}
	err := c.readJSON(request, func(decoder *jsontext.Decoder) error {
		value, err := decoder.ReadValue()
		text = value.Clone()
		return err
	})
	if err != nil {
		return err
	}
	model, err := c.parseModel(text)
	if err != nil {
		return err
	}
	run := c.options.Run
	analysis, err := theory.Analyze(c.Context(), theory.Request{Model: model, Tau: run.Tau, Delta: run.Delta, Seed: run.Seed})
	if err != nil {
		return err
	}
	return sendJSON(c.exchange, http.StatusOK, analysis)
}
