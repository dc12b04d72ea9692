model:
  model_type: hinglish-abuse-spans
  vocab_size: 30000
  num_subwords: 40000
  embedding_size: 48
  lstm_size: 64
views:
  copies: 20
  # Harm is far commoner in the written rows than in real posts. A larger share of them brings more false alarms.
  shares: {written: 0.1, toxic-spans: 0.3, goemotions: 0.4, hinglish-top: 0.4}
  innocent: 0.6
  bare: 0.5
  cropped: 0.4
  other_script: 0.3
  misspelt: 0.07
  joined: 0.15
  other_terms: 0.15
  defused: 0.6
adversarial_step: 1.0
type_biases: {INSULT: 0.5, IDENTITY: 1.1, THREAT: 1.3, SEXUAL: 1.3}
scored_on: [hot, bullyexplain, macd]
recent: recent/hi-labelled.jsonl
training:
  num_train_epochs: 1
  per_device_train_batch_size: 192
  learning_rate: 0.005
  warmup_steps: 50
  load_best_model_at_end: false
  save_strategy: steps
  save_steps: 1000
card:
  name: hinglish-abuse-lstm
  license: cc-by-sa-4.0
  recent: |
    The recent posts are 2,004 YouTube comments and tweets from public collections on GitHub, three in ten of them
    harmful. They were also used for tuning and to set the default threshold, so expect a little less on new ones. They and
    the test split are model-labelled by the guide that the training rows follow, which favours this model. The test
    split is the easier, as nearly half of it is requests to an assistant.
  text: |
    A small BiLSTM that marks the harmful words of Hinglish posts, in Roman script, Devanagari or plain English, as
    `INSULT`, `IDENTITY`, `THREAT` or `SEXUAL`. A post is `hate` if it has an `IDENTITY` span, `abusive` if it has any
    other, and otherwise `benign`. Load it with `slang_models.load("hinglish-abuse-lstm")`.

    ## Data and licence

    The weights are under CC BY-SA 4.0, which allows commercial use. So does each source of its rows, vocabulary and
    spellings. It has no pretrained vectors.

    | Source | Licence | Gives |
    |---|---|---|
    | SentiMix | CC BY 4.0 | Tweets |
    | PHINC | CC BY 4.0 | Social posts |
    | Uli | CC BY 4.0 | Tweets |
    | BRIGHTER | CC BY 4.0 | Everyday sentences in Devanagari |
    | Toxic Spans | CC0 | English comments |
    | GoEmotions | Apache-2.0 | English comments |
    | Hinglish-TOP | Apache-2.0 | Requests to an assistant, taken as harmless |
    | Dakshina | CC BY-SA 4.0 | Roman spellings of Hindi words |
    | This project | Apache-2.0 | Model-labelled spans, model-written comments and a model-written glossary |

    The files of SentiMix and PHINC are third parties' copies. Their licences are as those copies' users report them, for
    Zenodo's records 3974927 and 3605597, so check there before you rely on them.

    ## What it cannot do

    - It can't replace a moderator. Use it to choose which posts a person reads first.
    - It misses many threats, sexual remarks and hateful statements that use no swear word, above all veiled ones.
    - It doesn't understand quotation, jokes between friends or reclaimed slurs, and flags them. It often flags a victim's
      report, or speech against hate, that repeats the harmful words.
    - Swearing counts as `INSULT`, even when it is aimed at nobody.
    - A long post has more chances of a false alarm, since it scores as its worst word. Asking more of long posts would
      let anyone hide an insult by padding it, so read a long post's spans before you act on its label. Polite text around
      a mild or veiled remark that has no abusive word can still hide it.
    - It reads one post, with no thread, picture or link. A post in another script, such as Urdu's, is `unreadable`.
      Marathi, or Bengali in Roman script, is read as if it were Hindi, and poorly.
    - In templated tests it often takes a denial of hate for hate, and misses about half of the hateful cases.
    - Its HateCheck results are optimistic: it never saw those cases, but some of its templates were written to mend kinds
      of error that they showed.
