<?xml version="1.0"?>
<ruleset name="Prelude">
    <file>.</file>
    <arg name="extensions" value="php"/>
    <rule ref="Generic.PHP.Syntax"/>
    <rule ref="PSR12">
        <!-- The prelude is a table of small stand-ins: many to a file, and most on one line. -->
        <exclude name="PSR1.Classes.ClassDeclaration"/>
        <exclude name="PSR2.Classes.ClassDeclaration"/>
        <exclude name="PSR12.Classes.ClosingBrace"/>
        <exclude name="PSR12.Classes.OpeningBraceSpace"/>
        <exclude name="Generic.Files.LineLength"/>
        <exclude name="Generic.Formatting.DisallowMultipleStatements"/>
        <exclude name="Squiz.Functions.MultiLineFunctionDeclaration"/>
        <exclude name="Squiz.WhiteSpace.ScopeClosingBrace"/>
    </rule>
</ruleset>
