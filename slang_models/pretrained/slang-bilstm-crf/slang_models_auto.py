from slang_models.auto import *
